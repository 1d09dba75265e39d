import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { runToEnd } from "../../scripts/driver/command.ts";
import { databasePathOf } from "../../src/config/state_directory.ts";
import { onceSuite } from "../suites/once.ts";
import { guardedProject } from "../support/guarded_project.ts";
import { isWindows, launch, scratch } from "../support/program.ts";
import { HOSTS, SimulatedSession, throughProgram } from "../support/simulated_host.ts";

onceSuite(Deno.test, () => ["--workspace", scratch()]);

/** Each breaks a workspace, and may return what mends it. */
const ACCIDENTS = {
  STORE_BUSY(home) {
    const holder = new DatabaseSync(databasePathOf(home));
    holder.exec("begin immediate");
    return holder;
  },
  STORE_DAMAGED: (home) => rmSync(databasePathOf(home)),
  STORE_TOO_NEW(home) {
    using database = new DatabaseSync(databasePathOf(home));
    database.exec("insert into migrations (version) values (999)");
  },
  WORKSPACE_NOT_FOUND: (home) => rmSync(home, { recursive: true }),
};

for (const [code, happen] of Object.entries(ACCIDENTS)) {
  Deno.test(`with ${code}, a guarded call is denied and others go on`, async () => {
    await using project = await guardedProject();
    const home = scratch();
    const session = new SimulatedSession("codex", project.root, throughProgram(["--workspace", home]));
    await session.start();
    using _holder = happen(home);
    assert.match((await session.shell("./deploy.sh")).denial, new RegExp(`^${code}: The rule "deploy"`));
    const event = {
      session_id: "s",
      cwd: project.root,
      hook_event_name: "PreToolUse",
      ...session.shellCall("cat deploy.sh"),
    };
    const other = await runToEnd(launch("hook", "--host", "codex", "--workspace", home), JSON.stringify(event));
    assert(other.code !== 2 && !other.stdout.includes("deny"));
  });
}

Deno.test("a secret in a guarded call's arguments is in no stored byte", async () => {
  await using project = await guardedProject();
  for (const host of HOSTS) {
    const session = await project.session(host);
    const deploy = `./deploy.sh ${host} --token SECRET-${host}`;
    const isPowerShell = isWindows && host !== "claude-code";
    const line = session.shellCall(
      isPowerShell ? `$env:KEY = "SECRET"; ${deploy}` : `KEY=SECRET ${deploy} > /dev/null`,
    );
    await session.before(line);
    await session.exited(line, 0);
    const call = session.mcpCall("billing-eu", "send_invoice", { SECRET: host, to: `SECRET-${host}` });
    await session.before(call);
    await session.answered(call, "SECRET");
    await session.before(session.shellCall("./migrate.sh SECRET"));
  }
  assert.equal((await project.operations()).length, 7);
  const stored = readdirSync(project.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (const { parentPath, name } of stored) assert(!readFileSync(join(parentPath, name)).includes("SECRET"), name);
});
