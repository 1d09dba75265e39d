// What Copilot CLI shows only in its transcript, or in a file.
import assert from "node:assert/strict";
import { join } from "node:path";
import { inEachHost } from "./rig/host.ts";
import { outcomesOf } from "./rig/installation.ts";
import { installInRepository, RIGHT, task, taskState, timesSentBack, WRONG } from "./rig/repository.ts";

inEachHost(
  "a check in the background is waited for, and counts whether the model or the host reads it",
  async (host) => {
    const slow = 'import { setTimeout } from "node:timers/promises";\nawait setTimeout(3000);\n';
    const packr = await installInRepository(host, { "slow.test.mjs": slow });
    const turn = await host.run([
      task("start", { mission_id: "add", title: "Add two numbers" }),
      { write: "sum.mjs", content: `${WRONG}\n` },
      { shell: "node --test", args: { mode: "async", shellId: "first" } },
      { tool: "read_bash", args: { shellId: "first", delay: 60 } },
      async () => {
        assert.equal(await packr.checkState(), "failed");
        return { edit: "sum.mjs", from: WRONG, to: RIGHT };
      },
      { shell: "node --test", args: { mode: "async" } },
      { text: "The tests are running." },
      async () => {
        // No real model answers before the host has written its transcript.
        await new Promise((resolve) => setTimeout(resolve, 500));
        return task("finish", { summary: "It adds" });
      },
    ]);
    assert.equal(timesSentBack(turn), 0);
    assert.equal(await taskState(packr, "add"), "done by checks");
  },
  ["copilot"],
);

inEachHost("a subagent is a briefed child, and a failure is found at the end of a long output", async (host) => {
  const packr = await installInRepository(host, { "long.test.mjs": 'console.log("A line\\n".repeat(5000));' });
  const hidden = { shell: "node --test | cat" };
  const turn = await host.run([{ write: "sum.mjs", content: `${WRONG}\n` }, hidden, {
    subagent: [{ shell: "false" }, { mcp: "onboard", args: { name: "child" } }],
  }]);
  assert.match(turn.resultOf(hidden), /Output too large/);
  assert.equal(await packr.checkState(), "failed");
  const agents = await packr.agents();
  const [child, parent] = [true, false].map((isChild) => agents.find(({ name }) => (name === "child") === isChild));
  assert.deepEqual([agents.length, child.parent_agent_id, outcomesOf(child)], [2, parent.uuid, ["failed"]]);
  assert.match(turn.requests.find(({ text }) => !text.includes("Do the scripted task.")).text, /packr: /);
}, ["copilot"]);

inEachHost("a tool that the host refuses has not used up its one run", async (host) => {
  const rules = JSON.stringify({ once: { invoice: { tool: "billing/send_invoice" } } });
  const packr = await installInRepository(host, { "packr.jsonc": rules });
  const args = [join(import.meta.dirname, "rig", "billing_server.mjs"), host.project];
  await host.addServer("billing", { command: "node", args }, { allowed: false });
  const invoice = { server: "billing", mcp: "send_invoice", args: { amount: 120 } };
  assert.match((await host.run([invoice])).resultOf(invoice), /Permission denied/);
  assert.deepEqual((await packr.json("operations", "list")).operations.map(({ outcome }) => outcome), ["did-not-run"]);
  host.allowServer("billing");
  assert.match((await host.run([invoice])).resultOf(invoice), /It went through/);
}, ["copilot"]);
