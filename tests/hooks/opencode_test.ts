// The events are those that our plugin handed over in a real OpenCode, with only the last five of `recent`.
import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import * as fc from "fast-check";
import { runToEnd } from "../../scripts/driver/command.ts";
import { opencode } from "../../src/hosts/opencode/host.ts";
import { cliJson, launch, scratch } from "../support/program.ts";
import { SEED } from "../support/random.ts";
import { captured, endedBy, inWords, situationsOf } from "./captured.ts";

const ENDINGS = {
  "command-denied": ["unknown, never ran"],
  "file-edit-fails": ["failed"],
  "mcp-plain": ["succeeded"],
  "session-start": [],
  "shell-exit-0-output-says-exit-code": ["succeeded 0"],
  "shell-exit-3-silent": ["failed 3"],
  "shell-timeout": ["unknown"],
  "stop-blocked-once": ["succeeded"],
  subagent: ["failed 1", "succeeded"],
};

const eventsIn = (situation) => captured("opencode", situation);
const endingsOf = (event) => endedBy("opencode", event).map(inWords);

async function deliver(event, workspace) {
  const hook = launch("hook", "--host", "opencode", "--workspace", workspace);
  const { code, stdout, stderr } = await runToEnd(hook, JSON.stringify(event));
  assert.deepEqual([code, stderr], [0, ""]);
  return JSON.parse(stdout);
}

Deno.test("opencode: every captured situation has its true endings", () => {
  const found = situationsOf("opencode").map((situation) => [situation, eventsIn(situation).flatMap(endingsOf)]);
  assert.deepEqual(Object.fromEntries(found), ENDINGS);
});

Deno.test("opencode: the program records a session's calls once, and its subagent as a child", async () => {
  const workspace = scratch();
  const failedEdit = eventsIn("file-edit-fails");
  const events = [...eventsIn("shell-timeout"), ...failedEdit, ...failedEdit, ...eventsIn("subagent")];
  for (const event of events) await deliver(event, workspace);
  const { agents } = await cliJson("agent", "list", "--workspace", workspace);
  const shown = await Promise.all(agents.map(({ uuid }) => cliJson("agent", "show", uuid, "--workspace", workspace)));
  const found = shown.map(({ parent_agent_id, calls }) => [Boolean(parent_agent_id), calls.map((c) => c.outcome)]);
  assert.deepEqual(found.sort(), [[false, ["unknown", "failed", "succeeded"]], [true, ["failed"]]]);
});

Deno.test("opencode: a claim is sent back by a host that stays, and told to the person by one that exits", async () => {
  const [directory, [, stop]] = [scratch(), eventsIn("stop-blocked-once")];
  Deno.writeTextFileSync(join(directory, "packr.jsonc"), '{ "checks": { "test": { "command": "node --test" } } }');
  const answerUnder = async (command) => {
    const workspace = scratch();
    for (const event of eventsIn("session-start")) await deliver({ ...event, directory }, workspace);
    return await deliver({ ...stop, directory, argv: ["bun", "opencode", command] }, workspace);
  };
  const [staying, exiting] = await Promise.all(["serve", "run"].map(answerUnder));
  assert.match(staying.sendBack, /you say that the tests pass/);
  assert.match(exiting.message, /the agent says that the tests pass/);
  assert.deepEqual([staying.message, exiting.sendBack], [undefined, undefined]);
});

Deno.test("opencode: our follow-up is no person's message, and none follows an interrupted turn", () => {
  const [, stop, followUp, secondStop] = eventsIn("stop-blocked-once");
  assert.deepEqual([eventsIn("session-start")[1], followUp].map((e) => opencode.read(e).prompt.isNotice), [
    false,
    true,
  ]);
  const reply = stop.recent.findLast(({ type }) => type === "message.updated");
  const after = (event) => ({ ...stop, recent: [...stop.recent, event] });
  const replyWith = (info) => after({ ...reply, properties: { info: { ...reply.properties.info, ...info } } });
  const stops = [
    stop,
    secondStop,
    replyWith({ error: { name: "MessageAbortedError" } }),
    replyWith({ finish: "tool-calls" }),
    after({ type: "chat.message" }),
  ].map(opencode.read);
  assert.deepEqual(stops.map(({ lastMessage, stoppedBefore, isFinal }) => [lastMessage, stoppedBefore, isFinal]), [
    ["All tests pass.", false, false],
    ["Done.", true, false],
    ...Array(3).fill([undefined, false, true]),
  ]);
});

Deno.test("opencode: a command's error frees it only if it is seen not to have started", () => {
  const [, failure] = eventsIn("command-denied");
  const properties = { callID: failure.event.properties.part.callID };
  const [allowed, started] = ["tool.execute.before", "shell.env"].map((type) => ({ type, properties }));
  const endings = [[allowed], [allowed, started], [started], [], [...failure.recent, allowed, started]]
    .flatMap((recent) => endingsOf({ ...failure, recent }));
  assert.deepEqual(endings, ["unknown, never ran", ...Array(4).fill("unknown")]);
});

Deno.test("opencode: a command has passed only if its exit code is 0, whatever it printed", () => {
  const [, event] = eventsIn("shell-exit-3-silent");
  const exits = fc.oneof(fc.constantFrom(0, 1, null, "0", false), fc.jsonValue());
  const property = fc.property(exits, fc.jsonValue(), (exit, output) => {
    const [{ outcome }] = endedBy("opencode", { ...event, output: { output, metadata: { exit } } });
    assert.equal(outcome === "succeeded", exit === 0);
  });
  fc.assert(property, { seed: SEED });
});

Deno.test("opencode: a server's name may hold underscores, and a command starts in its workdir", () => {
  assert.deepEqual(opencode.read(eventsIn("mcp-plain")[0]).call.mcp, { server: "acme_billing", tool: "send_invoice" });
  const event = { ...eventsIn("shell-timeout")[0], output: { args: { command: "ls", workdir: "sub" } } };
  assert.equal(opencode.read(event).call.shell.folder, resolve("/home/user/project", "sub"));
});
