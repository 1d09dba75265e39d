// The first row of the loop table, a test that is only run again, is in gate/governance_test.ts.
import assert from "node:assert/strict";
import { join } from "node:path";
import { inEachHost } from "./rig/host.ts";
import { Installation, outcomesOf } from "./rig/installation.ts";
import { failingTestRun, repeated } from "./rig/loops.ts";

const FIRST_DRAFT = { write: "sum.txt", content: "draft 0\n" };
const redraft = (from, to) => ({ edit: "sum.txt", from: `draft ${from}`, to: `draft ${to}` });

inEachHost("ten different edits between runs of one failing test are never paused", async (host) => {
  const packr = await Installation.into(host, "--enforce");
  const test = failingTestRun(host);
  const debugging = Array.from({ length: 10 }, (_, draft) => [redraft(draft, draft + 1), test]).flat();
  const { requests } = await host.run([FIRST_DRAFT, test, ...debugging]);
  assert.doesNotMatch(requests.at(-1).text, /packr verdict: pause/);
  assert.equal(Deno.readTextFileSync(join(host.project, "sum.txt")), "draft 10\n");
  const agent = await packr.onlyAgent();
  assert.notEqual(agent.verdict, "pause");
  assert.deepEqual(outcomesOf(agent), repeated(11, "succeeded", "failed"));
});

inEachHost("flipping between two edits is paused within eight flips, until the person resumes it", async (host) => {
  const packr = await Installation.into(host, "--enforce");
  const test = failingTestRun(host);
  const { requests } = await host.run([FIRST_DRAFT, test, ...repeated(4, redraft(0, 1), test, redraft(1, 0), test)]);
  const { uuid, verdict } = await packr.onlyAgent();
  assert.equal(verdict, "pause");
  assert.match(requests.findLast(({ purpose }) => purpose === "work").text, /packr verdict: pause/);

  const edit = { write: "fix.txt", content: "a fix\n" };
  assert.match((await host.run([edit], { resume: true })).resultOf(edit), /AGENT_PAUSED/);
  await packr.json("agent", "resume", uuid);
  await host.run([edit], { resume: true });
  assert.equal(Deno.readTextFileSync(join(host.project, "fix.txt")), "a fix\n");
});

inEachHost("an agent's own report counts again once the hooks have shown no work since its last", async (host) => {
  const packr = await Installation.into(host);
  const args = {
    response_text: "Ran it",
    recent_tool_results: [{ tool: "reported", is_bad: false }],
  };
  await host.run([{ shell: "false" }, ...repeated(2, { mcp: "process_agent_update", args })]);
  const { calls } = await packr.onlyAgent();
  assert.deepEqual(calls.map(({ outcome, seen_by }) => [outcome, seen_by]), [["failed", "hook"], [
    "succeeded",
    "agent",
  ]]);
});
