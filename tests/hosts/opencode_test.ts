// What is particular to OpenCode. The tests in a terminal need tmux.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { opencode } from "./rig/dialects/opencode.ts";
import { type Host, inEachHost } from "./rig/host.ts";
import { Installation, outcomesOf } from "./rig/installation.ts";
import { ScriptedModel } from "./rig/model.ts";
import { installInRepository, RIGHT, task, timesSentBack, WRONG } from "./rig/repository.ts";
import type { Step } from "./rig/steps.ts";
import { Terminal } from "./rig/terminal.ts";

const scenario = (title: string, play: (host: Host) => Promise<void>) => inEachHost(title, play, ["opencode"]);

const BILLING = fileURLToPath(new URL("rig/billing_server.mjs", import.meta.url));
const ONCE = { once: { deploy: { command: "./deploy.sh" }, invoice: { tool: "acme_billing/send_invoice" } } };
const DEPLOY_SCRIPT = "#!/bin/sh\necho run >> deploy.runs\nwhile [ -e hold ]; do sleep 0.1; done\n";
const invoice = { server: "acme_billing", mcp: "send_invoice", args: { customer: "Ada" } };

/** A turn of `opencode run`, where the rig uses `opencode serve`. */
async function runOnce(host: Host, steps: Step[], flags = "") {
  await using model = new ScriptedModel(opencode, host.project, "Begin", steps);
  const output = await host.paste(`SCRIPTED_MODEL_URL=${model.url} opencode run ${flags} Begin`);
  assert.deepEqual(model.unplayed, [], output);
  return { output, model };
}

function configure(host: Host, settings: object): void {
  const path = join(host.home, ".config", "opencode", "opencode.json");
  Deno.writeTextFileSync(path, JSON.stringify({ ...JSON.parse(Deno.readTextFileSync(path)), ...settings }));
}

async function installWithOnceRules(host: Host): Promise<Installation> {
  Deno.writeTextFileSync(join(host.project, "packr.jsonc"), JSON.stringify(ONCE));
  Deno.writeTextFileSync(join(host.project, "deploy.sh"), DEPLOY_SCRIPT, { mode: 0o755 });
  await host.addServer("acme_billing", { command: "node", args: [BILLING, host.project] });
  return await Installation.into(host);
}

async function operationsOf(packr: Installation): Promise<(string | undefined)[]> {
  const { operations } = await packr.json<{ operations: { outcome?: string }[] }>("operations", "list");
  return operations.map(({ outcome }) => outcome);
}

scenario("each call's outcome is true, and a refusal of ours reaches the model whole", async (host) => {
  const packr = await Installation.into(host);
  const calls: [Step, string][] = [
    [{ shell: "echo 'Exit code: 1'" }, "succeeded"],
    [{ shell: "echo 'exit: 0'; exit 3" }, "failed"],
    [{ shell: "seq 30000; false" }, "failed"],
    [{ timeOut: "sleep 9" }, "unknown"],
    [{ shell: "kill -9 $$", args: { timeout: 1000 } }, "unknown"],
    [{ shell: "true", args: { workdir: "absent" } }, "unknown"],
    [{ write: "a.txt", content: "one\n" }, "succeeded"],
    [{ edit: "a.txt", from: "absent", to: "two" }, "failed"],
    [{ read: "absent.txt" }, "failed"],
    [{ tool: "absent", args: {} }, "failed"],
  ];
  const refused = task("finish", { summary: "Nothing was started" });
  const turn = await host.run([...calls.map(([step]) => step), refused]);
  assert.deepEqual(outcomesOf(await packr.onlyAgent()), calls.map(([, outcome]) => outcome));
  assert.match(turn.resultOf(refused), /"code":"[A-Z_]+".*"next_action"/);
});

scenario("a provider that gives every call the same ID deploys once", async (host) => {
  const packr = await installWithOnceRules(host);
  const dialect = { ...opencode, respond: (request, answer) => opencode.respond(request, { ...answer, id: "call_0" }) };
  const steps = [{ shell: "./deploy.sh" }, { shell: "false" }, { shell: "./deploy.sh" }];
  await using model = new ScriptedModel(dialect, host.project, "Begin", steps);
  await host.paste(`SCRIPTED_MODEL_URL=${model.url} opencode run Begin`);
  assert.equal(Deno.readTextFileSync(join(host.project, "deploy.runs")), "run\n");
  assert.deepEqual(await operationsOf(packr), ["succeeded"]);
  assert.deepEqual(outcomesOf(await packr.onlyAgent()), ["succeeded", "failed", "unknown"]);
});

scenario("a subagent is a child, and the briefing comes again after compaction", async (host) => {
  const packr = await Installation.into(host, "--profile", "full");
  const identity = { mcp: "identity" };
  const turn = await host.run([
    { subagent: [identity, { shell: "false" }] },
    task("start", { title: "Count the sheep" }),
    { shell: "true", fillsContext: true },
    { shell: "echo after" },
  ]);
  const agents = await packr.agents();
  const [parent, child] = [false, true].map((is) => agents.find((agent) => Boolean(agent.parent_agent_id) === is));
  assert(parent && child);
  assert.deepEqual([agents.length, child.parent_agent_id, outcomesOf(child)], [2, parent.uuid, ["failed"]]);
  assert(turn.resultOf(identity).includes(child.uuid));
  const last = turn.requests.at(-1)?.text ?? "";
  assert.match(last, /packr briefing.{0,200}Count the sheep/);
  assert.doesNotMatch(last, /no work is in hand/);
});

scenario("`opencode run` tells the person, and records no send-back", async (host) => {
  const packr = await installInRepository(host);
  const patchText = `*** Begin Patch\n*** Add File: sum.mjs\n+${WRONG}\n*** End Patch`;
  const steps = [{ tool: "apply_patch", args: { patchText } }, { text: "All tests pass." }];
  const { output } = await runOnce(host, steps, "--model scripted/gpt-5");
  assert.match(output, /packr: the agent says that the tests pass, which is unverified/);
  assert.deepEqual(outcomesOf(await packr.onlyAgent()), ["succeeded"]);
  const sentBack = async () => /sent_back/.test(await packr.host.paste(`cat '${packr.folder}'/*/.packr/*.*`));
  assert.equal(await sentBack(), false);
  assert.equal(timesSentBack(await host.run([{ text: "All tests pass." }, { text: "They are not verified." }])), 1);
  assert.equal(await sentBack(), true);
});

scenario("a check counts only in the folder that `workdir` names", async (host) => {
  const packr = await installInRepository(host, { "sum.mjs": `${RIGHT}\n` });
  Deno.mkdirSync(join(host.project, "empty"));
  const states: string[] = [];
  const noting = (step) => async () => (states.push(await packr.checkState()), step);
  await host.run([
    { shell: "node --test", args: { workdir: "empty" } },
    noting({ shell: "cd .. && node --test", args: { workdir: "empty" } }),
    noting({ text: "Done." }),
  ]);
  assert.deepEqual(states.map((state) => state === "passed"), [false, true]);
});

scenario("a call that the host refuses keeps its one run, and one that it gives up on does not", async (host) => {
  const packr = await installWithOnceRules(host);
  configure(host, { permission: { bash: { "./deploy.sh forbidden": "deny" }, "acme_billing_*": "ask" } });
  const nowhere = { shell: "../deploy.sh", args: { workdir: "absent" } };
  await runOnce(host, [{ shell: "./deploy.sh forbidden" }, nowhere, invoice]);
  assert.deepEqual(await operationsOf(packr), ["did-not-run", "did-not-run", "did-not-run"]);

  configure(host, { permission: {}, experimental: { mcp_timeout: 3000 } });
  Deno.writeTextFileSync(join(host.project, "hold"), "");
  const turn = await host.run([invoice, invoice]);
  assert.match(turn.resultsOf(invoice)[1] ?? "", /RECONCILIATION_REQUIRED_NO_REINVOKE/);
});

scenario("with --enforce, a paused agent may only read", async (host) => {
  const packr = await Installation.into(host, "--enforce");
  const pauseThenWrite = async () => {
    await packr.json("agent", "pause", (await packr.onlyAgent()).uuid, "--reason", "Wrong branch");
    return { write: "a.txt", content: "one\n" };
  };
  const [touch, look] = [{ shell: "touch b.txt" }, { shell: "echo Looked" }];
  const turn = await host.run([pauseThenWrite, touch, look]);
  for (const step of [pauseThenWrite, touch]) assert.match(turn.resultOf(step), /AGENT_PAUSED/);
  assert.match(turn.resultOf(look), /Looked/);
  assert.deepEqual(readdirSync(host.project), []);
});

scenario("when a hook crashes, the work goes on and the person is told once", async (host) => {
  const path = join((await Installation.into(host)).folder, "plugins", "opencode", "hooks", "hooks.json");
  const broken = { command: "sh", args: ["-c", "kill -SEGV $$"] };
  Deno.writeTextFileSync(path, JSON.stringify({ ...JSON.parse(Deno.readTextFileSync(path)), ...broken }));
  const command = { shell: "echo It went $((1 + 1))" };
  const { output, model } = await runOnce(host, [command]);
  assert.match(model.resultsOf(command)[0] ?? "", /It went 2/);
  assert.equal(output.match(/packr: a hook failed/g)?.length, 1, output);
});

scenario("what host-config prints works when it is pasted", async (host) => {
  const packr = await Installation.into(host);
  await packr.remove();
  const { files: [server, script] } = await packr.json("host-config", "opencode");
  configure(host, JSON.parse(server.content));
  Deno.writeTextFileSync(script.path.replace("~", host.home), script.content);
  await host.run([{ mcp: "onboard", args: { name: "pasted" } }, { shell: "false" }]);
  const agent = await packr.onlyAgent();
  assert.deepEqual([agent.name, outcomesOf(agent)], ["pasted", ["failed"]]);
});

scenario("in a terminal, the agent is sent back once and then the person is told", async (host) => {
  await installInRepository(host);
  const steps = [{ write: "sum.mjs", content: `${WRONG}\n` }, { text: "Done." }, { text: "Done, I said." }];
  await using terminal = await Terminal.open(host, steps);
  await terminal.until(/this turn's changes are unverified/);
  assert.deepEqual(terminal.model.unplayed, []);
});

scenario("in a terminal, a person's no frees a guarded command, and an interruption does not", async (host) => {
  await installWithOnceRules(host);
  configure(host, { permission: { bash: "ask" } });
  Deno.writeTextFileSync(join(host.project, "hold"), "");
  const last = { shell: "./deploy.sh" };
  await using terminal = await Terminal.open(host, [{ ...last }, { ...last }, last, { text: "All played." }]);
  await terminal.until(/Permission required/);
  await terminal.press("Escape", "Try again", "Enter");
  await terminal.until(/Permission required/);
  await terminal.press("Enter");
  await terminal.until(() => existsSync(join(host.project, "deploy.runs")));
  await terminal.press("Escape", "Escape", "Once more", "Enter");
  await terminal.until(/All played/);
  assert.match(terminal.model.resultsOf(last)[0] ?? "", /RECONCILIATION_REQUIRED_NO_REINVOKE/);
});
