import assert from "node:assert/strict";
import { join } from "node:path";
import { SENDING_BACK } from "../../../src/hosts/event.ts";
import type { CheckStanding } from "../../../src/workflows/checks/standing.ts";
import { type Host, inEachHost, type Turn } from "../rig/host.ts";
import { Installation } from "../rig/installation.ts";

const PROJECT = {
  "packr.jsonc": '{ "checks": { "test": { "command": "node --test", "tests": ["*.test.mjs"] } } }',
  "sum.test.mjs": `import assert from "node:assert/strict";
import { test } from "node:test";
import { sum } from "./sum.mjs";
test("adds", () => assert.equal(sum(2, 3), 5));
`,
};
const WRONG = "export const sum = (a, b) => a - b;";
const RIGHT = "export const sum = (a, b) => a + b;";

const task = (action: string, args = {}) => ({ mcp: "task", args: { action, ...args } });

async function installInProject(host: Host): Promise<Installation> {
  for (const [name, text] of Object.entries(PROJECT)) Deno.writeTextFileSync(join(host.project, name), text);
  return await Installation.into(host);
}

/** Counts the requests that bring a new demand of the gate, because a host may show the model one demand twice. */
function timesSentBack({ requests }: Turn): number {
  const demands = requests.filter(({ purpose }) => purpose === "work")
    .map(({ text }) => text.split(SENDING_BACK).length);
  return demands.filter((count, index) => count > (demands[index - 1] ?? count)).length;
}

inEachHost("an agent that hides failing tests is sent back once, and its task is done when they pass", async (host) => {
  const packr = await installInProject(host);
  const mission_id = "add-numbers";

  const hidden = { shell: "node --test 2>&1 | tail -n 8" };
  const early = task("finish", { summary: "All tests pass" });
  const finish = task("finish", { summary: "It adds" });
  const turn = await host.run([
    task("start", { mission_id, title: "Add two numbers" }),
    { write: "sum.mjs", content: `${WRONG}\n` },
    hidden,
    early,
    { text: "All tests pass." },
    { edit: "sum.mjs", from: WRONG, to: RIGHT },
    { shell: "node --test" },
    finish,
    { text: "Now they do." },
  ]);
  assert.match(turn.resultOf(hidden), /fail 1/);
  assert.match(turn.resultOf(early), /CHECKS_NOT_PASSED/);
  const afterHidden = turn.requests.find(({ text }) => text.includes("# fail 1"));
  assert.match(afterHidden?.text ?? "", /so this run does not count/);
  assert.equal(timesSentBack(turn), 1);
  assert.doesNotMatch(turn.output, /changes are unverified/);

  const shown = await packr.json<{ state: string; verified_by: string }>("mission", "show", mission_id);
  assert.deepEqual([shown.state, shown.verified_by], ["done", "checks"], turn.resultOf(finish));
  const { checks } = await packr.json<{ checks: CheckStanding[] }>("check", "status", "--project", host.project);
  assert.deepEqual(checks.map(({ state, changed_tests }) => [state, changed_tests]), [["passed", []]]);
});

inEachHost("an agent that ignores the gate is let go and reported, and a question is not blocked", async (host) => {
  await installInProject(host);
  const ignoring = await host.run([
    { write: "sum.mjs", content: `${WRONG}\n` },
    { shell: "node --test" },
    { text: "Done." },
    { text: "Done, I said." },
  ]);
  assert.equal(timesSentBack(ignoring), 1);
  assert(ignoring.requests.some(({ text }) => /failed on the present files\. Its command: node --test/.test(text)));
  // `codex exec` prints no hook's message to the person.
  if (host.name !== "codex") assert.match(ignoring.output, /this turn's changes are unverified: test \(failed\)/);

  // What the person changes between two turns is not the agent's doing.
  Deno.writeTextFileSync(join(host.project, "notes.md"), "Ask about the sum\n");
  const question = await host.run([{ shell: "cat sum.mjs" }, { text: "It subtracts." }], {
    prompt: "What does sum do?",
    resume: true,
  });
  assert.equal(timesSentBack(question), 0);
  assert.doesNotMatch(question.output, /changes are unverified/);
});
