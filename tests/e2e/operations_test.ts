import assert from "node:assert/strict";
import { connect } from "../../scripts/driver/client.ts";
import { sleep } from "../../src/platform/clock.ts";
import { CACHED, NO_REINVOKE, outcome } from "../support/envelope.ts";
import { peer, reply, socketPath } from "../support/peer.ts";
import { assertRefused, cli, cliJson, eventually, isWindows, newSite, open } from "../support/program.ts";
import { request, toolCall, wire } from "../support/wire.ts";

const HEALTH = "vibepackr.headless.health";
const UNCERTAIN = ["UNCERTAIN", NO_REINVOKE, NO_REINVOKE];

async function registeredWith({ path }) {
  const site = newSite();
  return { site, descriptor: await site.register({ control_plane_socket: path }) };
}

Deno.test("a reference runs once, replays after a new registration, and is bound to what it used", async () => {
  await using plane = await peer((socket) => reply(socket, { fine: true }));
  const { site, descriptor } = await registeredWith(plane);
  await using session = await open(descriptor);
  const first = await session.send(HEALTH, site.envelope("a"));
  assert.deepEqual(outcome(first), ["OK", "OK", "RECORDED"]);
  assert.deepEqual(first.body.product_result.payload, { native_return: "Ok", result: { fine: true } });

  const conflict = await session.send("vibepackr_headless_work_list", site.envelope("a", { limit: 1 }));
  assert.deepEqual(outcome(conflict), ["DENIED", "OPERATION_IDENTITY_CONFLICT", "RECORDED"]);
  assert.deepEqual(conflict.body.error.original, { tool: HEALTH, request: {}, state: "RECORDED" });

  site.addInput("unrelated", "{}");
  const { registration } = await site.register({ control_plane_socket: plane.path });
  const again = await cliJson("call", HEALTH, "--operation-ref", "a", "--registration", registration);
  assert.deepEqual(again, { ...first.body, reconciliation: { ...first.body.reconciliation, state: CACHED } });
  await using moved = await open(await site.register({ control_plane_socket: socketPath() }));
  assert.equal(outcome(await moved.send(HEALTH, site.envelope("a")))[1], "OPERATION_IDENTITY_CONFLICT");
  assert.deepEqual(plane.requests, [{ jsonrpc: "2.0", id: 1, method: "health", params: {} }]);

  const refusals = [
    [{ expected_release_catalog_digest: "0".repeat(64) }, "CATALOG_IDENTITY_OR_ALLOWLIST_DENY"],
    [{ workspace_id: "other" }, "WORKSPACE_ID_MISMATCH"],
    [{ command: "rm" }, "INVALID_ARGUMENTS"],
    [{ request: { path: "/etc" } }, "INVALID_ARGUMENTS"],
  ];
  for (const [change, code] of refusals) {
    assert.deepEqual(outcome(await session.send(HEALTH, { ...site.envelope("a"), ...change })), [
      "DENIED",
      code,
      "RECORDED",
    ]);
    assert.deepEqual(outcome(await session.send(HEALTH, { ...site.envelope("b"), ...change })), [
      "DENIED",
      code,
      "NOT_RESERVED",
    ]);
  }
  const { client_session_id: proof } = await session.call("onboard", { name: "careless" });
  const withProof = await session.send(HEALTH, site.envelope(`${proof}-1`));
  assert.deepEqual(outcome(withProof), ["DENIED", "INVALID_ARGUMENTS", "NOT_RESERVED"]);
  if (!isWindows) {
    Deno.chmodSync(site.workspace, 0o755);
    assert.equal(outcome(await session.send(HEALTH, site.envelope("b")))[1], "WORKSPACE_PRIVATE_DIRECTORY_DENY");
    Deno.chmodSync(site.workspace, 0o700);
  }
  await using unconfigured = await open(await site.register());
  assert.deepEqual(outcome(await unconfigured.send(HEALTH, site.envelope("b"))), [
    "DENIED",
    "CONTROL_PLANE_NOT_CONFIGURED",
    "NOT_RESERVED",
  ]);
  assert.deepEqual(outcome(await session.send(HEALTH, site.envelope("b"))), ["OK", "OK", "RECORDED"]);
});

Deno.test("after kill -9 mid-call the operation is uncertain until an administrator resolves it", async () => {
  await using plane = await peer();
  const { site, descriptor } = await registeredWith(plane);
  const first = await connect(descriptor);
  const lost = assert.rejects(first.send(HEALTH, site.envelope("a")));
  await eventually(() => plane.requests.length);
  await first.kill();
  await lost;

  await using second = await open(descriptor);
  assert.deepEqual(outcome(await second.send(HEALTH, site.envelope("a"))), UNCERTAIN);
  const where = ["--workspace", site.workspace];
  assert.match(
    (await cli("operations", "list", "--uncertain", ...where)).stdout,
    new RegExp(`^a +${HEALTH} .*${NO_REINVOKE}$`, "m"),
  );
  const resolve = (ref, finding) =>
    cli("operations", "resolve", ref, "--outcome", finding, "--note", "not in the \x1b[31mlog", ...where);
  assertRefused(await resolve("b", "happened"), "OPERATION_NOT_FOUND");
  assert.equal((await resolve("a", "did-not-happen")).code, 0);
  assertRefused(await resolve("a", "happened"), "OPERATION_NOT_UNCERTAIN");

  const settled = await second.send(HEALTH, site.envelope("a"));
  assert.deepEqual(outcome(settled).slice(0, 2), ["DENIED", "OPERATION_RESOLVED_BY_ADMINISTRATOR"]);
  assert.deepEqual([settled.body.error.finding.outcome, plane.requests.length], ["did-not-happen", 1]);
  assert.deepEqual(await cliJson("operations", "list", "--uncertain", ...where), { operations: [] });
  assert.match((await cli("operations", "show", "a", ...where)).stdout, /not in the \\u001b\[31mlog/);
});

Deno.test("eight processes racing on one reference send one request; a late result is kept beside the finding", async () => {
  await using plane = await peer();
  const { site, descriptor } = await registeredWith(plane);
  const sessions = await Promise.all(Array.from({ length: 8 }, () => connect(descriptor)));
  const answers = [];
  const calls = sessions.map(async (session) => answers.push(await session.send(HEALTH, site.envelope("race"))));
  await eventually(() => answers.length === 7 && plane.requests.length);
  assert.deepEqual(answers.map(outcome), Array(7).fill(UNCERTAIN));
  assert.match(answers[0].body.error.next_action, /again shortly/);

  await cliJson(
    "operations",
    "resolve",
    "race",
    "--outcome",
    "happened",
    "--note",
    "seen",
    "--workspace",
    site.workspace,
  );
  reply(plane.sockets[0], "late");
  await Promise.all(calls);
  const { error } = (await sessions[0].send(HEALTH, site.envelope("race"))).body;
  assert.deepEqual([error.finding.outcome, error.late_result.payload.result, plane.requests.length], [
    "happened",
    "late",
    1,
  ]);
  await Promise.all(sessions.map(({ client }) => client.close()));
});

Deno.test("a peer that hangs or drips times out as uncertain, and blocks nothing meanwhile", async () => {
  await using plane = await peer();
  const { site, descriptor } = await registeredWith(plane);
  await using session = await open(descriptor);
  let answered = 0;
  const calls = ["hangs", "drips"].map((ref) => session.send(HEALTH, site.envelope(ref)).finally(() => answered++));
  await eventually(() => plane.requests.length === 2);
  const dripping = setInterval(() => plane.sockets[1].write(" "), 200);
  await session.client.ping();
  assert.deepEqual([await session.call("missions"), answered], [{ missions: [] }, 0]);
  assert.deepEqual((await Promise.all(calls)).map(outcome), [UNCERTAIN, UNCERTAIN]);
  clearInterval(dripping);
  const again = await session.send(HEALTH, site.envelope("hangs"));
  assert.deepEqual([outcome(again), plane.requests.length], [UNCERTAIN, 2]);
  assert.doesNotMatch(again.body.error.next_action, /shortly/);
});

Deno.test("a cancelled call, and one whose host closes stdin, still get their results recorded", async () => {
  await using plane = await peer();
  const { site, descriptor } = await registeredWith(plane);
  const host = wire(descriptor);
  await host.handshake();
  host.write(toolCall(1, HEALTH, site.envelope("cancelled")) + "\n");
  await eventually(() => plane.requests.length === 1);
  host.write(request(undefined, "notifications/cancelled", { requestId: 1 }) + "\n");
  host.child.stdin.end(toolCall(2, HEALTH, site.envelope("abandoned")) + "\n");
  await eventually(() => plane.requests.length === 2);
  await sleep(100);
  plane.sockets.forEach(reply);
  assert.deepEqual([(await host.next()).id, await host.next(), await host.exited], [2, undefined, 0]);
  const { operations } = await cliJson("operations", "list", "--registration", descriptor.registration);
  assert.deepEqual(operations.map(({ state }) => state), ["RECORDED", "RECORDED"]);
});

Deno.test("a misbehaving peer gives a recorded product failure", async () => {
  await using plane = await peer();
  const { site, descriptor } = await registeredWith(plane);
  await using session = await open(descriptor);
  const flood = (socket) => socket.write("x".repeat(65_536), (error) => error || flood(socket));
  const behaviours = {
    early: (socket) => socket.destroy(),
    partial: (socket) => socket.end('{"jsonrpc":"2.0","id":1,"resu'),
    garbage: (socket) => socket.write(new Uint8Array([0xff, 0, 10])),
    stranger: (socket) => socket.write('{"jsonrpc":"2.0","id":9,"result":1}\n'),
    deep: (socket) => socket.write(`{"jsonrpc":"2.0","id":1,"result":${"[".repeat(1e5)}${"]".repeat(1e5)}}\n`),
    endless: flood,
  };
  for (const [ref, behave] of Object.entries(behaviours)) {
    plane.behave = behave;
    const answer = await session.send(HEALTH, site.envelope(ref));
    assert.deepEqual([...outcome(answer), answer.body.product_result.payload.native_return], [
      "OK",
      "CONTROL_PLANE_REPLY_INVALID",
      "RECORDED",
      "Err",
    ], ref);
  }

  plane.behave = (socket) => socket.write('{"jsonrpc":"2.0","id":1,"result":["\\ud800\\u0000",1e999]}\n');
  assert.deepEqual((await session.call(HEALTH, site.envelope("odd"))).product_result.payload.result, ["\ufffd␀", null]);

  const large = Array.from({ length: 20_000 }, (_, n) => ({ n }));
  plane.behave = (socket) => reply(socket, large);
  const { payload } = (await session.call(HEALTH, site.envelope("large"))).product_result;
  assert.deepEqual([payload.truncated, payload.result.length + payload.omitted["/result"]], [true, 20_000]);
  assert.deepEqual(JSON.parse(Deno.readTextFileSync(payload.full_report_path)).result, large);

  await using absent = await open(await site.register({ control_plane_socket: socketPath() }));
  assert.deepEqual(outcome(await absent.send(HEALTH, site.envelope("absent"))), [
    "OK",
    "CONTROL_PLANE_UNREACHABLE",
    "RECORDED",
  ]);
});
