// A fixture is what a release stored, and is never regenerated. Each new format adds one: `deno task fixture`.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { writePrivate } from "../../scripts/driver/site.ts";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { DatabaseSync } from "node:sqlite";
import { filesBelow } from "../../src/platform/files.ts";
import { sha256 } from "../../src/platform/digest.ts";
import { CACHED, outcome } from "../support/envelope.ts";
import { end, record } from "../support/missions.ts";
import { cli, cliJson, launch, newSite, open, scratch } from "../support/program.ts";

const WORKER = "88ff4be9-30fc-43f3-8ca9-68b0b5590cd0";
const PROOF = "session-afc129f9956ae029f288f726bd0deda3";
const EVENTS_DIGEST = "8db811bb924d5c428939b155fe38ba9a7daa07aa8214d6ccd8abefd559a0cbbf";

function placeFixture(workspace, format = 2) {
  const fixture = Deno.readFileSync(join(PROJECT_ROOT, `tests/fixtures/format_${format}.db`));
  return writePrivate(join(workspace, ".packr/journal.db"), fixture);
}

Deno.test("a store of format 2, with every kind of record, opens whole and goes on", async () => {
  const site = newSite();
  placeFixture(site.workspace);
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
  const byStart = await session.call("search_knowledge_graph", { query: "trunc" });
  assert.deepEqual(byStart.discoveries.map(({ summary }) => summary), ["Uploads get truncated"]);

  await runToEnd(launch("hook", "--host", "claude-code", ...where), '{"hook_event_name":"Stop","session_id":"host"}');
  const { agents } = await session.call("agent", { action: "list" });
  assert.deepEqual(agents.filter(({ name }) => name.startsWith("claude-code")).map(({ check_ins }) => check_ins), [2]);
  assert.equal((await record(session, "interrupted", end("open"))).open_begin, null);
});

for (const format of [3, 4]) {
  Deno.test(`a store of format ${format}, with every kind of stream, opens whole and goes on`, async () => {
    const site = newSite();
    placeFixture(site.workspace, format);
    site.addInput("empty", "{}");
    const descriptor = await site.register();
    const where = ["--registration", descriptor.registration];
    assert.deepEqual((await cliJson("journal", "verify", ...where)).faults, []);
    const events = (await cli("journal", "export", ...where)).stdout.trim().split("\n").map((line) => JSON.parse(line));
    assert.deepEqual(
      { events: events.length, events_digest: sha256(events.map(({ digest }) => digest).join("")) },
      JSON.parse(Deno.readTextFileSync(join(PROJECT_ROOT, `tests/fixtures/format_${format}.json`))),
    );
    assert.deepEqual(
      new Set(events.map(({ kind }) => kind)),
      new Set(["mission", "operation", "agent", "review", "note", "check", "redaction", ...format > 3 ? ["gate"] : []]),
    );
    const { missions } = await cliJson("mission", "list", ...where);
    assert.deepEqual(Object.fromEntries(missions.map(({ mission_id, state }) => [mission_id, state])), {
      "announce": "waiting",
      "dropped": "cancelled",
      "export": "needs_work",
      "fix-login": "done",
      "footer": "done",
      "prices": "in_review",
      "quarterly-report": "done",
      "release-notes": "done",
    });
    const { operations } = await cliJson("operations", "list", ...where);
    assert.deepEqual(operations.map(({ state }) => state).sort(), [
      "ALLOWED_ONCE_MORE",
      "OPERATION_RESOLVED_BY_ADMINISTRATOR",
      "RECONCILIATION_REQUIRED_NO_REINVOKE",
      "RECORDED",
      "RECORDED",
    ]);

    await using session = await open(descriptor);
    const { agents } = await cliJson("agent", "list", ...where);
    assert.equal(agents.find(({ name }) => name === "writer").verdict, "pause");
    const replayed = await session.send("vibepackr.sdk.analyze", site.envelope("recorded", { input_id: "empty" }));
    assert.deepEqual(outcome(replayed), ["OK", "INVALID_INPUT", CACHED]);
    const { discoveries } = await session.call("search_knowledge_graph", { query: "exports" });
    assert.deepEqual(discoveries.map(({ summary }) => summary), ["The export test needs TZ=UTC."]);
    assert.equal((await session.call("task", { action: "start", mission_id: "export" })).state, "in_progress");
  });
}

Deno.test("notes of format 3 have no project, are briefed, and outlive the loss of their index", async () => {
  for (const damage of ["", "drop table note_terms"]) {
    const site = newSite();
    {
      using database = new DatabaseSync(placeFixture(site.workspace, 3));
      database.exec(damage);
    }
    const descriptor = await site.register();
    const where = ["--registration", descriptor.registration];
    if (damage) assert.equal((await cli("journal", "rebuild", ...where)).code, 0);
    const { discoveries: [note] } = await cliJson("note", "search", "exports", ...where);
    assert.deepEqual([note.summary, note.project], ["The export test needs TZ=UTC.", undefined]);
    await using session = await open(descriptor);
    assert.match((await session.call("task", { action: "list", project: "any" })).briefing, /needs TZ=UTC/);
  }
});

/** A copy of the source that a test can change and run, as the next release's developer would. */
function copyOfSource() {
  const root = scratch();
  for (const name of ["main.ts", "deno.json", "deno.lock", "src", "catalogs"]) {
    cpSync(join(PROJECT_ROOT, name), join(root, name), { recursive: true });
  }
  const paths = filesBelow(join(root, "src")).map((name) => join(root, "src", name));
  return {
    patch(pattern, replacement) {
      const matching = paths.filter((path) => pattern.test(Deno.readTextFileSync(path)));
      assert.equal(matching.length, 1, `${pattern} should match one file`);
      Deno.writeTextFileSync(matching[0], Deno.readTextFileSync(matching[0]).replace(pattern, replacement));
    },
    cli: (...args) => runToEnd({ command: Deno.execPath(), args: ["run", "-A", "main.ts", ...args] }, "", root),
  };
}

Deno.test("the store still verifies after a fold's constant changes, if its version does too", async () => {
  const workspace = scratch();
  const path = placeFixture(workspace);
  const verify = ["journal", "verify", "--workspace", workspace];
  const agentStates = () => {
    using database = new DatabaseSync(path);
    return database.prepare("select state from streams where kind = 'agent' order by id").all();
  };
  await cliJson(...verify);
  const before = agentStates();

  const source = copyOfSource();
  source.patch(/(const KEPT_(?:STEPS|TOOL_CALLS)\b[^=]*= )\d+/, (_, declaration) => `${declaration}1`);
  assert.match((await source.cli(...verify)).stderr, /the stored state is not the one that the events give/);

  source.patch(/(name: "agent",[^}]*?version: )/, (_, start) => `${start}1 + `);
  const { code, stderr } = await source.cli(...verify);
  assert.equal(code, 0, stderr);
  assert.notDeepEqual(agentStates(), before);
  assert.deepEqual((await cliJson(...verify)).faults, [], "the unchanged program accepts the later one's states");
});

Deno.test("a hook that meets a newer store tells the person, and lets the host go on", async () => {
  const workspace = scratch();
  {
    using database = new DatabaseSync(placeFixture(workspace));
    database.exec("insert into migrations values (999)");
  }
  for (const host of ["claude-code", "codex", "gemini"]) {
    const event = '{"hook_event_name":"SessionStart","session_id":"host"}';
    const { code, stdout, stderr } = await runToEnd(launch("hook", "--host", host, "--workspace", workspace), event);
    assert.equal(code, 0, stderr);
    assert.match(JSON.parse(stdout).systemMessage, /not recording.*format 999.*Upgrade/);
  }
});
