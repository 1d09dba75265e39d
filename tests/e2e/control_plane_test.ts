import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { authorised, begin, createMission, record } from "../support/missions.ts";
import { socketPath } from "../support/peer.ts";
import {
  assertRefused,
  cli,
  eventually,
  isWindows,
  launch,
  newSite,
  open,
  openWorkspace,
  scratch,
} from "../support/program.ts";
import { request, wire } from "../support/wire.ts";

async function start(workspace, path) {
  const plane = wire(launch("control-plane", "--workspace", workspace, "--socket", path));
  await eventually(plane.stderr);
  return { ...plane, [Symbol.asyncDispose]: () => (plane.child.kill("SIGKILL"), plane.exited) };
}

async function ask(path, line) {
  const socket = connect({ path }).on("error", () => {});
  socket.write(line + "\n");
  const [reply] = await once(createInterface({ input: socket }).on("error", () => {}), "line");
  socket.destroy();
  return JSON.parse(reply);
}

Deno.test("one team's agent watches another's missions, without their text", async () => {
  const [watched, path] = [scratch(), socketPath()];
  await using worker = await openWorkspace(watched);
  for (const id of ["a", "b"]) await createMission(worker, id);
  const { journal_digest, at } = await record(worker, "a", ...authorised(), begin("x"));
  await using _plane = await start(watched, path);

  const site = newSite();
  await using watcher = await open(await site.register({ control_plane_socket: path }));
  const query = async (method, params) =>
    (await watcher.call(`vibepackr.headless.${method}`, site.envelope(crypto.randomUUID(), params))).product_result;
  const resultOf = async (method, params) => (await query(method, params)).payload.result;
  assert.equal((await resultOf("health")).status, "ok");
  const { works, open_begins } = await resultOf("status");
  assert.deepEqual([works, open_begins], [2, 1]);
  const { last_event_at, ...work } = await resultOf("work_show", { work_reference: "a" });
  assert.deepEqual(work, { work_reference: "a", stage: "draft", decision: "reconcile", revision: 3, journal_digest });
  assert(last_event_at <= at);
  assert.deepEqual(await resultOf("work_list", { limit: 1 }), {
    works: [{ ...work, last_event_at }],
    next_cursor: "a",
  });
  assert.equal((await resultOf("work_list", { limit: 1, cursor: "a" })).works[0].work_reference, "b");
  const missing = await query("work_show", { work_reference: "c" });
  assert.deepEqual([missing.reason, missing.payload.error.data.code], ["CONTROL_PLANE_ERROR", "MISSION_NOT_FOUND"]);

  const bad = ["{", "[]", request(1, "record"), request(1, "work_list", { limit: 101 }), " ".repeat(66_000)];
  const codes = await Promise.all(bad.map(async (line) => (await ask(path, line)).error.code));
  assert.deepEqual(codes, [-32700, -32600, -32601, -32602, -32600]);
});

Deno.test(
  "the socket is owner-only, recovered when stale, never stolen, and removed at the end",
  { ignore: isWindows },
  async () => {
    const [workspace, path] = [scratch(), socketPath()];
    await (await start(workspace, path))[Symbol.asyncDispose]();
    assert(existsSync(path));

    const rivals = await Promise.all([1, 2, 3].map(() => start(workspace, path)));
    const [winner, ...losers] = rivals.sort((a, b) =>
      b.stderr().startsWith("Serving") - a.stderr().startsWith("Serving")
    );
    for (const loser of losers) {
      assert.deepEqual([await loser.exited, loser.stderr().split(":")[0]], [
        1,
        "SOCKET_IN_USE",
      ]);
    }
    assert.equal(Deno.statSync(path).mode & 0o777, 0o600);
    const idle = connect({ path }).on("error", () => {});
    assert.equal((await ask(path, request(1, "health"))).result.status, "ok");
    Deno.kill(winner.child.pid, "SIGTERM");
    assert.deepEqual([await winner.exited, existsSync(path)], [0, false]);
    idle.destroy();

    Deno.writeTextFileSync(path, "precious");
    for (const bad of [path, join(dirname(path), "x".repeat(120)), join(dirname(path), "no", "s")]) {
      assertRefused(await cli("control-plane", "--workspace", workspace, "--socket", bad), "SOCKET_PATH_DENY");
    }
    assert.equal(Deno.readTextFileSync(path), "precious");
  },
);
