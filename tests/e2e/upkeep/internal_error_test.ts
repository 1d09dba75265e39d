import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { runToEnd } from "../../../scripts/driver/command.ts";
import { PROJECT_ROOT } from "../../../scripts/project.ts";
import { buildSourceMaps, withSourcePlaces } from "../../../scripts/release/source_maps.ts";
import { VERSION } from "../../../src/platform/program.ts";
import { createMission } from "../../support/missions.ts";
import { socketPath } from "../../support/peer.ts";
import { cli, eventually, launch, openWorkspace, scratch } from "../../support/program.ts";
import { request, toolCall, wire } from "../../support/wire.ts";

/** Not JSON, so the parser's error quotes it, with a line that looks like a stack frame. */
const BROKEN_STATE = "SECRET\n at x";

const startSession = (workspace) =>
  runToEnd(
    launch("hook", "--host", "claude-code", "--workspace", workspace),
    '{"hook_event_name":"SessionStart","session_id":"host"}',
  );

function assertReported(stderr, activity) {
  assert.match(stderr, new RegExp(`^INTERNAL_ERROR in ${activity}: SyntaxError \\(packr-agent-mcp ${VERSION}, `, "m"));
  assert.match(stderr, /^ {2}at [\w/-]+\.js:\d+:\d+$/m);
  assert.doesNotMatch(stderr, /SECRET|at x/);
}

Deno.test("a fault in the program is reported on stderr, without the user's text", async (test) => {
  const workspace = scratch();
  {
    await using session = await openWorkspace(workspace);
    await createMission(session, "SECRET-mission");
    await startSession(workspace);
    using database = new DatabaseSync(join(workspace, ".packr/journal.db"));
    database.prepare("update streams set state = ?").run(BROKEN_STATE);
  }

  await test.step("by a tool, whose refusals stay silent, and its frames lead to the source line", async () => {
    await using peer = wire(launch("--workspace", workspace));
    await peer.handshake();
    const errorOf = async (mission_id) =>
      JSON.parse((await peer.ask(toolCall(1, "snapshot", { mission_id }))).result.content[0].text).error;
    assert.equal((await errorOf("absent")).code, "MISSION_NOT_FOUND");
    const { code, message } = await errorOf("SECRET-mission");
    assert.deepEqual([code, message.includes(BROKEN_STATE)], ["INTERNAL_ERROR", true]);
    const stderr = await eventually(peer.stderr);
    assertReported(stderr, "tool snapshot");
    assert.equal(stderr.match(/^\S/gm).length, 1);

    const [, file, line] = /at (src\/\S+):(\d+):\d+/.exec(withSourcePlaces(stderr, await buildSourceMaps()));
    assert.match(Deno.readTextFileSync(join(PROJECT_ROOT, file)).split("\n")[line - 1], /JSON\.parse\(row\.state\)/);
  });

  await test.step("by a command, by `call` and by a hook", async () => {
    assertReported(
      (await cli("report", "--out", join(scratch(), "r.html"), "--workspace", workspace)).stderr,
      "command report",
    );
    assertReported((await cli("call", "missions", "--workspace", workspace)).stderr, "tool missions");
    const { code, stderr } = await startSession(workspace);
    assert.equal(code, 1);
    assertReported(stderr, "command hook");
  });

  await test.step("by the control plane", async () => {
    const path = socketPath();
    const plane = wire(launch("control-plane", "--workspace", workspace, "--socket", path));
    try {
      await eventually(plane.stderr);
      const socket = connect({ path }).on("error", () => {});
      socket.write(request(1, "work_list", { limit: 1 }) + "\n");
      await once(socket, "data");
      socket.destroy();
      await eventually(() => plane.stderr().includes("INTERNAL_ERROR"));
      assertReported(plane.stderr(), "control-plane method work_list");
    } finally {
      plane.child.kill("SIGKILL");
      await plane.exited;
    }
  });
});
