// A fixture is what a release stored, and is never regenerated. Each new format adds one.
import assert from "node:assert/strict";
import { join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { writePrivate } from "../../scripts/driver/site.ts";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { sha256 } from "../../src/platform/digest.ts";
import { CACHED, outcome } from "../support/envelope.ts";
import { end, record } from "../support/missions.ts";
import { cli, cliJson, launch, newSite, open } from "../support/program.ts";

const WORKER = "88ff4be9-30fc-43f3-8ca9-68b0b5590cd0";
const PROOF = "session-afc129f9956ae029f288f726bd0deda3";
const EVENTS_DIGEST = "8db811bb924d5c428939b155fe38ba9a7daa07aa8214d6ccd8abefd559a0cbbf";

Deno.test("a store of format 2, with every kind of record, opens whole and goes on", async () => {
  const site = newSite();
  writePrivate(
    join(site.workspace, ".packr/journal.db"),
    Deno.readFileSync(join(PROJECT_ROOT, "tests/fixtures/format_2.db")),
  );
  site.addInput("empty", "{}");
  const descriptor = await site.register();
  const where = ["--registration", descriptor.registration];
  assert.deepEqual((await cliJson("journal", "verify", ...where)).faults, []);
  const exported = (await cli("journal", "export", ...where)).stdout.trim().split("\n");
  assert.equal(sha256(exported.map((line) => JSON.parse(line).digest).join("")), EVENTS_DIGEST);
  assert.deepEqual(
    (await cliJson("status", ...where)).attention.map(({ kind }) => kind),
    ["paused_agent", "paused_agent", "open_review", "open_begin", "uncertain_operation"],
  );
  assert.equal((await cliJson("operations", "show", "resolved", ...where)).finding.outcome, "did-not-happen");

  await using session = await open(descriptor);
  const { uuid, verdict, conditions } = await session.call("onboard", { client_session_id: PROOF });
  assert.deepEqual([uuid, verdict, conditions], [WORKER, "reject", ["Run the tests first"]]);
  assert.equal((await session.call("onboard", { name: "reader", model_type: "test" })).is_new, false);
  const asWorker = (tool, args) => session.call(tool, { ...args, client_session_id: PROOF });
  assert.equal((await asWorker("calibration")).total_samples, 3);
  assert(
    (await asWorker("process_agent_update", { response_text: "Worked", confidence: 0.9, update_id: "first" })).replayed,
  );

  const { missions } = await session.call("missions");
  assert.deepEqual(missions.map(({ decision }) => decision), ["complete", "reconcile", "complete", "observe"]);
  assert.equal((await session.call("snapshot", { mission_id: "report" })).verification, "independent");
  const replayed = await session.send("vibepackr.sdk.analyze", site.envelope("recorded", { input_id: "empty" }));
  assert.deepEqual(outcome(replayed), ["OK", "INVALID_INPUT", CACHED]);
  const { discoveries } = await session.call("search_knowledge_graph", { query: "naive 数据 timeouts", tags: ["db"] });
  assert.deepEqual(discoveries.map(({ status, details }) => [status, details]), [["superseded", "Seen twice"]]);

  await runToEnd(launch("hook", "--host", "claude-code", ...where), '{"hook_event_name":"Stop","session_id":"host"}');
  const { agents } = await session.call("agent", { action: "list" });
  assert.deepEqual(agents.filter(({ name }) => name.startsWith("claude-code")).map(({ check_ins }) => check_ins), [2]);
  assert.equal((await record(session, "interrupted", end("open"))).open_begin, null);
});
