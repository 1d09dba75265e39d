import assert from "node:assert/strict";
import { join } from "node:path";
import { Ajv } from "ajv";
import * as fc from "fast-check";
import { runToEnd } from "../../scripts/driver/command.ts";
import { completeMission } from "../../scripts/driver/missions.ts";
import { writePrivate } from "../../scripts/driver/site.ts";
import { statIfPresent } from "../../src/platform/files.ts";
import { LISTED_TOOLS } from "../../src/tools/listed_tools.ts";
import { meantArguments } from "../../src/tools/arguments.ts";
import { GROUPS } from "../../src/toolsets/groups.ts";
import { altered, bytesOf, fitting, jsonIn, linesIn, mangled, NOT_JSON, samples } from "../support/fuzzing.ts";
import { agentOn } from "../support/governance.ts";
import { createMission, TEMPLATE } from "../support/missions.ts";
import { peer } from "../support/peer.ts";
import { cliJson, launch, newSite, open, scratch } from "../support/program.ts";
import { request, toolCall, wire } from "../support/wire.ts";

const FAULT = /INTERNAL_ERROR|RESULT_TOO_LARGE|\n\s+at |Uncaught/;
const shown = (input) =>
  JSON.stringify(input instanceof Uint8Array ? new TextDecoder().decode(input) : input).slice(0, 1500);

const PARSE_ERROR = -32700;

function assertRefused({ code, stdout, stderr }, input) {
  const context = `exit ${code}: ${stderr}\n${shown(input)}`;
  assert.deepEqual({ code, stdout }, { code: 1, stdout: "" }, context);
  assert.match(stderr, /^[A-Z_]+:/, context);
  assert.doesNotMatch(stderr, FAULT, context);
}

function assertAccepted({ code, stderr }, input) {
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" }, `exit ${code}: ${stderr}\n${shown(input)}`);
}

function isUnreadable(line) {
  const isBlank = new TextDecoder().decode(line).trim() === "";
  return !isBlank && jsonIn(line, { strictUtf8: true }) === NOT_JSON;
}

Deno.test("a line gets a parse error exactly when it is not JSON, and after any line the next is served", async () => {
  await using server = wire(launch("--workspace", scratch()));
  await server.handshake("2025-03-26");
  const call = JSON.parse(toolCall(1, "template", TEMPLATE));
  for (const bytes of await samples(fc.oneof(mangled(call), mangled([call, call])), 300)) {
    server.write(bytes);
    server.write(`\n${request("alive", "ping")}\n`);
    let reply;
    let parseErrors = 0;
    while (reply?.id !== "alive") {
      reply = await server.next();
      assert(
        reply && !/INTERNAL_ERROR|-32603/.test(JSON.stringify(reply)),
        `${JSON.stringify(reply)}\n${shown(bytes)}`,
      );
      if (reply.error?.code === PARSE_ERROR) parseErrors++;
    }
    assert.deepEqual(reply.result, {}, shown(bytes));
    assert.equal(parseErrors, linesIn(bytes).filter(isUnreadable).length, shown(bytes));
  }
  assert.equal(server.stderr(), "");
});

Deno.test("arguments that break their schema are refused, no others cause a fault, and the record verifies", async () => {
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
  for (const [name, args] of [["template", TEMPLATE], ["create", { mission_id: "sound", mission }]]) {
    assert.equal((await session.send(name, args)).isError, false, name);
  }
  const ajv = new Ajv({ strict: false, validateFormats: false });
  const inputs = new Map(Object.values(GROUPS).flat().map(({ name, input }) => [name, input]));
  let accepted = 0;
  let invalid = 0;
  for (const { name, inputSchema } of LISTED_TOOLS) {
    const fitsSchema = ajv.compile(inputSchema);
    const generated = fitting(inputSchema, known);
    const drawn = await samples(fc.oneof(generated, seeds[name] ?? generated), 30);
    // Chance alone seldom breaks a tool with few arguments, so each argument is also given a value of the wrong type.
    const sound = drawn.find((args) => fitsSchema(args));
    const mistyped = Object.keys(inputSchema.properties ?? {}).map((key) => ({ ...sound, [key]: [[0.5]] }));
    for (const args of [...drawn, ...mistyped]) {
      const { isError, body } = await session.send(name, args);
      assert(
        !FAULT.test(body.error?.code ?? body.product_result?.reason),
        `${name}: ${JSON.stringify(body)}\n${shown(args)}`,
      );
      if (!isError) accepted++;
      // The schema applies after what hosts and models do to arguments has been undone.
      if (fitsSchema(meantArguments(inputs.get(name), inputSchema, args).args)) continue;
      invalid++;
      assert(isError, `${name} accepted what its schema forbids: ${ajv.errorsText(fitsSchema.errors)}\n${shown(args)}`);
    }
  }
  assert(accepted > 200, `only ${accepted} calls got past validation`);
  assert(invalid > 100, `only ${invalid} calls broke their schema`);
  assert.deepEqual((await cliJson("journal", "verify", "--registration", descriptor.registration)).faults, []);
});

Deno.test("a mangled setup request is refused with a code and writes nothing, and a sound one is accepted", async () => {
  const site = newSite();
  site.addInput("request", "{}");
  const register = (bytes) => runToEnd(launch("register", writePrivate(join(site.folder, "request.json"), bytes)));
  const sound = site.request({ settings: { policy: { preset: "strict", loop_pause: 4 }, tool_groups: ["missions"] } });
  // With a digest that cannot match, every variant must be refused, and nothing is written to an altered path.
  const mispaired = structuredClone(sound);
  mispaired.registration.expected_release_catalog_digest = "0".repeat(64);
  for (const bytes of await samples(mangled(mispaired), 20)) {
    assertRefused(await register(bytes), bytes);
    assert.equal(statIfPresent(sound.output_directory), undefined, shown(bytes));
  }
  assertAccepted(await register(bytesOf(sound)), sound);
});

function isHookEvent(bytes) {
  const { session_id, hook_event_name } = jsonIn(bytes, { strictUtf8: false }) ?? {};
  return typeof session_id === "string" && session_id !== "" && typeof hook_event_name === "string";
}

Deno.test("a hook answers any event, and refuses any other input with a code that does not block", async () => {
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
  const sessionless = bytesOf({ ...fields, hook_event_name: "PostToolUse", session_id: "" });
  const fixed = [["codex", new TextEncoder().encode(deep)], ["codex", sessionless]];
  for (const [host, bytes] of [...fixed, ...await samples(events, 20)]) {
    const finished = await runToEnd(launch("hook", "--host", host, "--workspace", workspace), bytes);
    if (isHookEvent(bytes)) {
      assertAccepted(finished, bytes);
      assert.match(finished.stdout, /^\{.*\}\n$/, shown(bytes));
    } else {
      assertRefused(finished, bytes);
    }
  }
  assert.deepEqual((await cliJson("journal", "verify", "--workspace", workspace)).faults, []);
});

/** How JSON-RPC reads the first line of a reply to request 1. */
function reasonFor(bytes) {
  const { jsonrpc, id, result, error } = jsonIn(linesIn(bytes)[0], { strictUtf8: true }) ?? {};
  if (jsonrpc !== "2.0") return "CONTROL_PLANE_REPLY_INVALID";
  const isError = typeof error === "object" && error !== null && !Array.isArray(error);
  if (isError && (id === 1 || id === null)) return "CONTROL_PLANE_ERROR";
  return id === 1 && result !== undefined ? "OK" : "CONTROL_PLANE_REPLY_INVALID";
}

Deno.test("any reply of the control plane is recorded, and as a success only when it is one", async () => {
  await using plane = await peer();
  const site = newSite();
  await using session = await open(await site.register({ control_plane_socket: plane.path }));
  const replies = [{ result: { status: "ok", works: [{}] } }, { error: { code: 1, message: "no" } }];
  for (
    const bytes of await samples(fc.oneof(...replies.map((reply) => mangled({ jsonrpc: "2.0", id: 1, ...reply }))), 100)
  ) {
    plane.behave = (socket) => socket.end(bytes);
    const { body } = await session.send("vibepackr.headless.health", site.envelope(crypto.randomUUID()));
    assert.deepEqual(
      [body.reconciliation.state, body.product_result?.reason],
      ["RECORDED", reasonFor(bytes)],
      shown(bytes),
    );
  }
});
