// What becomes of a task when its rules cannot be read, or its holder says nothing.
import assert from "node:assert/strict";
import { join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { tasksOfSession } from "../support/check_outcomes.ts";
import { checkedProject } from "../support/checked_project.ts";
import { cli, launch, program, scratch } from "../support/program.ts";

Deno.test("rules that cannot be read do not let a worker accept its own task", async () => {
  await using project = await checkedProject({ checks: { test: { comand: "npm test" } } });
  await using tasks = await tasksOfSession(await project.session("claude-code"), project.where);
  await tasks.start({ title: "Mend it" });
  await tasks.refused("CHECKS_NOT_PASSED", "finish", { summary: "Done" });
});

// Only the portable script's clock can be moved.
Deno.test("a task with no lock is interrupted after 30 minutes of silence", {
  ignore: !program().endsWith(".js"),
}, async () => {
  const where = ["--workspace", scratch()];
  assert.equal((await cli("call", "task", '{"action": "start", "title": "Migrate"}', ...where)).code, 0);
  async function attentionAfter(minutes) {
    const clock = join(scratch(), "clock.js");
    Deno.writeTextFileSync(clock, `const { now } = Date; Date.now = () => now() + ${minutes * 60_000};`);
    const { command, args: [run, ...args] } = launch("status", "--json", ...where);
    const { stdout } = await runToEnd({ command, args: [run, "--preload", clock, ...args] });
    return JSON.parse(stdout).attention.map(({ kind }) => kind).filter((kind) => kind === "interrupted_task");
  }
  assert.deepEqual(await Promise.all([25, 31].map(attentionAfter)), [[], ["interrupted_task"]]);
});
