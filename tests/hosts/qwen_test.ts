// What is particular to Qwen Code, in the real host.
import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { writeFiles } from "../support/simulated_host.ts";
import { inEachHost } from "./rig/host.ts";
import { Installation, outcomesOf } from "./rig/installation.ts";

const SERVER_FILE = fileURLToPath(new URL("./rig/billing_server.mjs", import.meta.url));

inEachHost("only a command that ended with 0 has succeeded", async (host) => {
  const packr = await Installation.into(host);
  await host.run([
    { shell: "grep absent /dev/null" },
    { shell: "kill -9 $$" },
    { timeOut: "trap 'exit 0' TERM; tail -f /dev/null & wait" },
    { background: "exit 4" },
    { shell: "seq 30000; exit 5" },
    { shell: "seq 30000" },
  ]);
  const outcomes = outcomesOf(await packr.onlyAgent());
  assert.deepEqual(outcomes, ["failed", "failed", "unknown", "unknown", "failed", "succeeded"]);
}, ["qwen"]);

inEachHost("our tools tell a subagent from its parent, and a compaction keeps agent and briefing", async (host) => {
  const packr = await Installation.into(host);
  const [asChild, asParent] = [{ mcp: "identity" }, { mcp: "identity" }];
  const turn = await host.run([
    { subagent: [{ shell: "false" }, asChild] },
    { shell: "seq 2000" },
    { shell: "echo The context is full", fillsContext: true },
    { shell: "true" },
    asParent,
  ]);
  const agents = await packr.agents();
  const child = agents.find(({ parent_agent_id }) => parent_agent_id);
  assert.deepEqual([agents.length, outcomesOf(child)], [2, ["failed"]]);
  assert.match(turn.resultOf(asChild), new RegExp(`"uuid": ?"${child.uuid}"`));
  assert.match(turn.resultOf(asParent), new RegExp(`"uuid": ?"${child.parent_agent_id}"`));
  assert.match(turn.requests.at(-1).text, /<state_snapshot>The work so far/);
  assert.match(turn.requests.at(-1).text, /packr: no work is in hand/);
}, ["qwen"]);

inEachHost("a tool whose name the host cuts runs once, and a command that is refused keeps its run", async (host) => {
  const server = "billing-of-the-northern-and-southern-branches";
  const once = { deploy: { command: "./deploy.sh" }, invoice: { tool: `${server}/send_invoice` } };
  writeFiles(host.project, { "packr.jsonc": { once }, "deploy.sh": "#!/bin/sh\necho It went through\n" });
  await host.addServer(server, { command: "node", args: [SERVER_FILE, host.project] });
  await Installation.into(host);
  const refusing = {
    matcher: "run_shell_command",
    hooks: [{ type: "command", command: "echo Not today >&2; exit 2" }],
  };
  const path = join(host.home, ".qwen", "settings.json");
  const settings = Deno.readTextFileSync(path);
  Deno.writeTextFileSync(path, JSON.stringify({ ...JSON.parse(settings), hooks: { PreToolUse: [refusing] } }));

  const deploy = { shell: "./deploy.sh" };
  const invoice = (request) => {
    const [name] = /mcp__billing[\w-]+/.exec(JSON.stringify(request));
    assert.doesNotMatch(name, /send_invoice/);
    return { tool: "tool_call", args: { name, arguments: { amount: 120 } } };
  };
  const turn = await host.run([deploy, invoice, invoice]);
  assert.match(turn.resultOf(deploy), /Not today/);
  assert.match(turn.resultsOf(invoice)[1], /OPERATION_ALREADY_RAN/);
  assert.equal(Deno.readTextFileSync(join(host.project, "invoice.runs")), "run\n");

  Deno.writeTextFileSync(path, settings);
  assert.match((await host.run([deploy])).resultOf(deploy), /It went through/);
}, ["qwen"]);
