import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { runToEnd } from "../../scripts/driver/command.ts";
import { completeMission } from "../../scripts/driver/missions.ts";
import { writePrivate } from "../../scripts/driver/site.ts";
import { LISTED_TOOLS } from "../../src/tools/listed_tools.ts";
import { altered, fitting, mangled, samples } from "../support/fuzzing.ts";
import { agentOn } from "../support/governance.ts";
import { createMission, TEMPLATE } from "../support/missions.ts";
import { peer } from "../support/peer.ts";
import { cliJson, launch, newSite, open, scratch } from "../support/program.ts";
import { request, toolCall, wire } from "../support/wire.ts";

const FAULT = /INTERNAL_ERROR|RESULT_TOO_LARGE|\n\s+at |Uncaught/;
const shown = (input) =>
  JSON.stringify(input instanceof Uint8Array ? new TextDecoder().decode(input) : input).slice(0, 1500);

function assertCoded({ code, stderr }, input) {
  assert(!FAULT.test(stderr) && (code === 0 || (code === 1 && /^[A-Z_]+:/.test(stderr))), `${stderr}\n${shown(input)}`);
}

Deno.test("after any line, the next is served", async () => {
  await using server = wire(launch("--workspace", scratch()));
  await server.handshake("2025-03-26");
  const call = JSON.parse(toolCall(1, "template", TEMPLATE));
  for (const line of await samples(fc.oneof(mangled(call), mangled([call, call])), 300)) {
    server.write(line);
    server.write(`\n${request("alive", "ping")}\n`);
    let reply;
    while (reply?.id !== "alive") {
      reply = await server.next();
      assert(reply && !/INTERNAL_ERROR|-32603/.test(JSON.stringify(reply)), `${JSON.stringify(reply)}\n${shown(line)}`);
    }
  }
  assert.equal(server.stderr(), "");
});

Deno.test("any arguments give a result that fits its schema, or a coded refusal, and the record verifies", async () => {
  const site = newSite();
  site.addInput("request", "{}");
  const descriptor = await site.register();
  await using session = await open(descriptor);
  const [ada, bob] = [await agentOn(session, "ada"), await agentOn(session, "bob")];
  await completeMission(session, "done");
  await createMission(session, "open");
  const note = [(await ada.call("leave_note", { summary: "Known" })).note_id];
  const known = {
    client_session_id: [ada.client_session_id, bob.client_session_id],
    continuity_token: [ada.continuity_token],
    ...Object.fromEntries(
      ["agent_id", "target_agent_id", "parent_agent_id"].map((name) => [name, [ada.uuid, bob.uuid]]),
    ),
    ...Object.fromEntries(["discovery_id", "response_to", "supersedes"].map((name) => [name, note])),
    session_id: [await ada.review()],
    prediction_id: [(await ada.checkIn()).prediction_id],
    mission_id: ["done", "open"],
    revision: [0, 1, 2, 6],
    source: ["editor", "publisher", "reader"],
    value: ["draft", "published", "accepted", "needs-work", 5],
    cursor: ["0", "3"],
    input_id: ["request"],
    workspace_id: ["integration-lab"],
    expected_release_catalog_digest: [site.catalogDigest],
  };
  const mission = await session.call("template", TEMPLATE);
  const seeds = { template: altered(TEMPLATE), create: altered({ mission_id: "new", mission }) };
  let accepted = 0;
  for (const { name, inputSchema } of LISTED_TOOLS) {
    const generated = fitting(inputSchema, known);
    for (const args of await samples(fc.oneof(generated, seeds[name] ?? generated), 30)) {
      const { isError, body } = await session.send(name, args);
      assert(
        !FAULT.test(body.error?.code ?? body.product_result?.reason),
        `${name}: ${JSON.stringify(body)}\n${shown(args)}`,
      );
      accepted += Number(!isError);
    }
  }
  assert(accepted > 200, `only ${accepted} calls got past validation`);
  assert.deepEqual((await cliJson("journal", "verify", "--registration", descriptor.registration)).faults, []);
});

Deno.test("any setup request is refused with a code", async () => {
  const site = newSite();
  site.addInput("request", "{}");
  const valid = site.request({ settings: { policy: { preset: "strict", loop_pause: 4 }, tool_groups: ["missions"] } });
  // A digest that cannot match, so that nothing is written to an altered path.
  valid.registration.expected_release_catalog_digest = "0".repeat(64);
  for (const bytes of await samples(mangled(valid), 20)) {
    assertCoded(await runToEnd(launch("register", writePrivate(join(site.folder, "request.json"), bytes))), bytes);
  }
});

Deno.test("any hook input is answered or refused with a code that does not block", async () => {
  const workspace = scratch();
  const fields = {
    session_id: "s",
    agent_id: "a",
    agent_type: "t",
    model: "m",
    tool_name: "Bash",
    tool_input: { command: "ls" },
    tool_response: { llmContent: "x" },
  };
  const hosts = [["claude-code", "PostToolUse"], ["codex", "PostToolUse"], ["gemini", "AfterTool"], [
    "codex",
    "SessionStart",
  ]];
  const events = fc.constantFrom(...hosts).chain(([host, hook_event_name]) =>
    fc.tuple(fc.constant(host), mangled({ hook_event_name, ...fields }))
  );
  const deep = `{"session_id":"s","hook_event_name":"PostToolUse","tool_input":${"[".repeat(50_000)}${
    "]".repeat(50_000)
  }}`;
  for (const [host, bytes] of [["codex", deep], ...await samples(events, 20)]) {
    assertCoded(await runToEnd(launch("hook", "--host", host, "--workspace", workspace), bytes), bytes);
  }
  assert.deepEqual((await cliJson("journal", "verify", "--workspace", workspace)).faults, []);
});

Deno.test("any reply of the control plane becomes a recorded result", async () => {
  await using plane = await peer();
  const site = newSite();
  await using session = await open(await site.register({ control_plane_socket: plane.path }));
  const replies = [{ result: { status: "ok", works: [{}] } }, { error: { code: 1, message: "no" } }];
  for (
    const bytes of await samples(fc.oneof(...replies.map((reply) => mangled({ jsonrpc: "2.0", id: 1, ...reply }))), 100)
  ) {
    plane.behave = (socket) => socket.end(bytes);
    const { body } = await session.send("vibepackr.headless.health", site.envelope(crypto.randomUUID()));
    assert.match(
      `${body.reconciliation.state} ${body.product_result?.reason}`,
      /^RECORDED (OK|CONTROL_PLANE_(ERROR|REPLY_INVALID))$/,
      shown(bytes),
    );
  }
});
