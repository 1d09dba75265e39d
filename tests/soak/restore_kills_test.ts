import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { statIfPresent } from "../../src/platform/files.ts";
import { countedWorkspace, spoil } from "../support/backups.ts";
import { cliJson, launch, scratch } from "../support/program.ts";

const STRACE = "/usr/bin/strace";

/** Each step of a restore that changes what is on disk begins or ends with one of these. */
const CALLS = ["fsync", "?link,?linkat", "?rename,?renameat,?renameat2"];

for (const isDamaged of [false, true]) {
  const name = `a restore over a ${isDamaged ? "damaged" : "sound"} store, killed at each step, forgets no operation`;
  Deno.test(name, { ignore: !statIfPresent(STRACE) }, async () => {
    await using workspace = await countedWorkspace();
    await workspace.work("early");
    const backup = await workspace.write("backup");
    await workspace.work("late");
    if (isDamaged) spoil(workspace.storePath, "aliases");
    const [state, saved] = [dirname(workspace.storePath), scratch()];
    cpSync(state, saved, { recursive: true });
    const { command, args } = launch("journal", "restore", backup, ...workspace.at);

    let kills = 0;
    for (const calls of isDamaged ? [...CALLS, "?unlink,?unlinkat"] : CALLS) {
      for (let nth = 1;; nth++) {
        for (const { name } of Deno.readDirSync(state)) Deno.removeSync(join(state, name), { recursive: true });
        cpSync(saved, state, { recursive: true });
        const killing = ["-o", "/dev/null", "-e", `inject=${calls}:signal=KILL:when=${nth}`];
        const { code, stderr } = await runToEnd({ command: STRACE, args: [...killing, command, ...args] });
        assert(code === 0 || code === null, stderr);
        const listed = JSON.stringify(await cliJson("operations", "list", ...workspace.at));
        assert.match(listed, /"early"[^]*"late"/, `${calls} ${nth}`);
        if (code === 0) break;
        kills++;
      }
      await workspace.journalJson("verify");
    }
    console.log({ kills });
    assert(kills > 5);
  });
}
