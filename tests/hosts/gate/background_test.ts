// Only Claude Code tells how work in the background ends, and wakes the agent when it does.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually, scratch } from "../../support/program.ts";
import { inEachHost } from "../rig/host.ts";
import { installInRepository, RIGHT, task, taskState, timesSentBack, WRONG } from "../rig/repository.ts";
import type { RequestBody } from "../rig/steps.ts";

const waitingFor = (path: string): string => `until [ -e '${path}' ]; do sleep 0.1; done`;

const hasNotice = (request: RequestBody): boolean => JSON.stringify(request.messages).includes("<task-id>");

inEachHost("a suite that runs in the background passes, and its task is done by checks", async (host) => {
  const slow = 'import { setTimeout } from "node:timers/promises";\nawait setTimeout(3000);\n';
  const packr = await installInRepository(host, { "slow.test.mjs": slow });
  const finish = task("finish", { summary: "It adds" });
  const turn = await host.run([
    task("start", { mission_id: "add", title: "Add two numbers" }),
    { write: "sum.mjs", content: `${RIGHT}\n` },
    { background: "node --test" },
    { text: "The tests are running." },
    (request) => {
      assert(hasNotice(request), "The agent was sent back while its check ran");
      return finish;
    },
  ]);
  assert.equal(await packr.checkState(), "passed");
  assert.equal(await taskState(packr, "add"), "done by checks");
  assert.equal(timesSentBack(turn), 0);
}, ["claude-code"]);

inEachHost("the notice that a background job has ended does not switch the gate off", async (host) => {
  await installInRepository(host);
  const turn = await host.run([
    { write: "sum.mjs", content: `${WRONG}\n` },
    { background: "sleep 2" },
    // The notice comes after this call, and no later call changes a file.
    { shell: "sleep 2.5" },
    (request) => {
      assert(hasNotice(request));
      return { text: "Done." };
    },
  ]);
  assert.equal(timesSentBack(turn), 1);
}, ["claude-code"]);

inEachHost("an isolated subagent's edits leave the main checkout passed, and are judged when it ends", async (host) => {
  const packr = await installInRepository(host);
  const [edited, release] = [join(scratch(), "edited"), join(scratch(), "release")];
  const work = { shell: `echo '${WRONG}' > sum.mjs; pwd; touch '${edited}'` };
  const turn = await host.run([
    { write: "sum.mjs", content: `${RIGHT}\n` },
    { shell: "node --test" },
    { subagent: [work, { shell: waitingFor(release) }], args: { isolation: "worktree", run_in_background: true } },
    async () => {
      await eventually(() => existsSync(edited));
      assert.equal(await packr.checkState(), "passed");
      // By then the parent has stopped.
      setTimeout(() => Deno.writeTextFileSync(release, ""), 2000);
      return { text: "A subagent is at work." };
    },
    (request) => {
      assert(hasNotice(request), "The parent was sent back while its subagent ran");
      return { text: "It has finished." };
    },
    (request) => {
      assert.match(JSON.stringify(request.messages), /In [^:]*\.claude\/worktrees\/[^:]*:\\nThe check/);
      return { text: "Its work is not verified." };
    },
  ]);
  assert.match(turn.resultOf(work), /\.claude\/worktrees\//);
  assert.equal(await packr.checkState(), "passed");
  assert.equal(timesSentBack(turn), 1);
}, ["claude-code"]);
