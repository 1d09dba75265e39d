// What docs/reference/check-rules.md promises a person who decides on a finished task.
import assert from "node:assert/strict";
import { cli, cliJson, isWindows, openWorkspace } from "../support/program.ts";
import { reportOf } from "../support/report.ts";
import { SimulatedSession, throughProgram, writeFiles } from "../support/simulated_host.ts";
import { tasksOn } from "../support/tasks.ts";
import { terminal } from "./examples.ts";

Deno.test("a person is shown where each check stood at finish, and still decides", { ignore: isWindows }, async () => {
  const { folder, where } = terminal();
  const checks = Object.fromEntries(
    ["good", "bad", "old", "unrun"].map((name) => [name, { command: `sh ${name}.sh` }]),
  );
  writeFiles(folder, { "packr.jsonc": { checks }, "a.txt": "1", "good.sh": "", "old.sh": "", "bad.sh": "exit 1" });
  const host = new SimulatedSession("claude-code", folder, throughProgram(where));
  await host.start();
  await host.shell("sh old.sh");
  writeFiles(folder, { "a.txt": "2" });
  await host.shell("sh good.sh");
  await host.shell("sh bad.sh");

  await using session = await openWorkspace(folder);
  await tasksOn(session).start({ title: "Fix", mission_id: "fix", reviewer: "person", project: folder });
  const { state } = await session.call("task", { action: "finish", mission_id: "fix", summary: "All tests pass" });
  assert.equal(state, "in_review");
  writeFiles(folder, { "a.txt": "3" });

  const words = ['"good" passed', '"bad" failed', '"old" had not run on these files', '"unrun" was never seen to run'];
  const plain = (await cli("mission", "show", "fix", ...where)).stdout;
  const status = (await cli("status", ...where)).stdout.replace(/\s+/g, " ");
  const [{ story }] = (await reportOf(...where)).record.sections.work.items;
  assert.deepEqual(story.at(-1).facts[0].values.map((value) => value.words ?? value).sort(), words.toSorted());
  for (const text of [plain, status]) assert.deepEqual(words.filter((said) => !text.includes(said)), [], text);
  const markdown = (await cli("mission", "show", "fix", "--markdown", ...where)).stdout;
  for (
    const line of [
      /^Nobody has\.$/m,
      /^- `good` passed\. Command: `sh good.sh`/m,
      /^- `bad` \*\*failed/m,
      /^- `old` \*\*had not run/m,
    ]
  ) {
    assert.match(markdown, line);
  }
  assert.equal((await cliJson("mission", "show", "fix", ...where)).story.at(-1).check_states.length, 4);
});
