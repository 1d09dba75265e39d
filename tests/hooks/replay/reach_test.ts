// How much of the source an ordinary event runs, by the runtime's own coverage.
import assert from "node:assert/strict";
import { join } from "node:path";
import { runToEnd } from "../../../scripts/driver/command.ts";
import { PROJECT_ROOT } from "../../../scripts/project.ts";
import { filesBelow } from "../../../src/platform/files.ts";
import { guardedProject } from "../../support/guarded_project.ts";
import { scratch } from "../../support/program.ts";

Deno.test("an event after an ordinary line calls into at most 52 files, and parses the line once", async () => {
  await using project = await guardedProject();
  const session = await project.session("claude-code");
  const call = session.shellCall("cd src && ls -la ./tests");
  await session.before(call);
  const coverage = scratch();
  session.deliver = async (host, event) => {
    const flags = ["-A", `--coverage=${coverage}`];
    const args = ["run", ...flags, "main.ts", "hook", "--host", host, ...project.where];
    const { code, stderr } = await runToEnd({ command: Deno.execPath(), args }, JSON.stringify(event), PROJECT_ROOT);
    assert.equal(code, 0, stderr);
    return {};
  };
  await session.exited(call, 0, "one.js");

  const scripts = filesBelow(coverage).filter((name) => name.endsWith(".json"))
    .map((name) => JSON.parse(Deno.readTextFileSync(join(coverage, name)))).filter(({ url }) =>
      /^file:.*\.ts$/.test(url)
    );
  const called = scripts.filter(({ functions }) => functions.slice(1).some(({ ranges }) => ranges[0].count > 0));
  assert(called.length > 20 && called.length <= 52, `${called.length}: ${called.map(({ url }) => url).join("\n")}`);
  const parsing = scripts.flatMap(({ functions }) => functions).find(({ functionName }) => functionName === "readBash");
  assert.equal(parsing.ranges[0].count, 1);
});
