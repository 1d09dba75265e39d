import assert from "node:assert/strict";
import { join } from "node:path";
import {
  allEvents,
  allPages,
  authorised,
  batch,
  begin,
  createMission,
  delivery,
  end,
  observe,
  record,
  TEMPLATE,
} from "../support/missions.ts";
import { openWorkspace, refusal, scratch } from "../support/program.ts";

Deno.test("the first exchange reaches completion across a kill, and a lost reply replays", async () => {
  const workspace = join(scratch(), "project", ".upstream");
  const first = await openWorkspace(workspace);
  const mission = await first.call("template", TEMPLATE);
  assert.deepEqual([mission.freshness_seconds, mission.budget, mission.actions[0].estimate_seconds], [3600, 300, 1]);
  await first.call("create", { mission_id: "report-november", mission });
  const opening = {
    mission_id: "report-november",
    revision: 0,
    events: [
      {
        id: "editor-authority",
        kind: "observe",
        fact: "requested",
        value: "published",
        source: "editor",
        evidence: "Agreed.",
      },
      { id: "draft-seen", kind: "observe", fact: "stage", value: "draft", source: "publisher", evidence: "Present." },
    ],
  };
  const recorded = await first.call("record", opening);
  assert.deepEqual([recorded.decision, recorded.revision, recorded.replayed], ["act", 2, false]);
  await record(first, "report-november", begin("publish-1"));
  await first.kill();

  await using second = await openWorkspace(workspace);
  const replay = await second.call("record", opening);
  assert.deepEqual([replay.replayed, replay.events, replay.revision], [true, recorded.events, 3]);
  assert.deepEqual([replay.decision, replay.open_begin.id], ["reconcile", "publish-1"]);
  const lesson = { mission_id: "report-november", context: "November", checks: ["bytes match"] };
  await refusal(second, "lesson", lesson, "MISSION_NOT_COMPLETE");

  const next = (...events) => record(second, "report-november", ...events);
  assert.deepEqual((await next(observe("stage", "published"), end("publish-1"))).needs, {
    fact: "receipt",
    source: "reader",
  });
  const repair = await next(observe("receipt", "needs-work", { evidence: "page 2 is missing" }));
  assert.deepEqual([repair.decision, repair.observer_evidence], ["repair", "page 2 is missing"]);
  assert.equal((await next(...delivery("publish-2"))).needs.fact, "receipt");
  const done = await next(observe("receipt", "accepted"));
  assert.deepEqual([done.decision, done.verification], ["complete", "unattributed"]);

  const { cases: [practice] } = await second.call("lesson", lesson);
  assert.deepEqual([practice.context, practice.checks, practice.journal_digest], [
    "November",
    ["bytes match"],
    done.journal_digest,
  ]);
  assert.deepEqual(practice.observations.map(({ value }) => value), [
    "published",
    "draft",
    "published",
    "needs-work",
    "published",
    "accepted",
  ]);
});

Deno.test("missions over one connection", async (t) => {
  await using session = await openWorkspace();

  await t.step("an agent that only fills in the suggested events finishes", async () => {
    let snapshot = await createMission(session, "guided", { stages: ["a", "b", "c"], instructions: ["one", "two"] });
    let world = "a";
    const decisions = [];
    while (snapshot.decision !== "complete" && decisions.push(snapshot.decision) < 20) {
      if (snapshot.decision === "reconcile") world = snapshot.action.to;
      const seen = { requested: "c", stage: world, receipt: "accepted" };
      const events = snapshot.suggested_events.map((event) =>
        event.kind === "observe" ? { ...event, value: seen[event.fact], evidence: "seen" } : event
      );
      snapshot = await session.call("record", { mission_id: "guided", revision: snapshot.revision, events });
    }
    assert.deepEqual(decisions, ["observe", "observe", "act", "reconcile", "act", "reconcile", "observe"]);
  });

  await t.step("a suggested observation sent back unfilled is refused, naming its blanks", async () => {
    const { suggested_events: events } = await createMission(session, "blank");
    const error = await refusal(session, "record", { mission_id: "blank", revision: 0, events }, "INVALID_ARGUMENTS");
    assert.deepEqual(error.fields, ["events[0].value", "events[0].evidence"]);
  });

  await t.step("create repeats safely, and refuses another mission under the ID", async () => {
    assert.equal(
      (await createMission(session, "twice")).journal_digest,
      (await createMission(session, "twice")).journal_digest,
    );
    const mission = await session.call("template", { ...TEMPLATE, budget: 5 });
    await refusal(session, "create", { mission_id: "twice", mission }, "MISSION_ID_CONFLICT");
    await refusal(session, "snapshot", { mission_id: "absent" }, "MISSION_NOT_FOUND");
  });

  await t.step("a mission that cannot be carried out is refused, by field", async () => {
    const fields = async (tool, args) => (await refusal(session, tool, args, "INVALID_ARGUMENTS")).fields;
    assert.deepEqual(await fields("template", { ...TEMPLATE, observer: "publisher" }), ["observer"]);
    assert.deepEqual(await fields("template", { ...TEMPLATE, instructions: [] }), ["instructions"]);
    assert.deepEqual(await fields("template", { ...TEMPLATE, stages: ["a", "a"] }), ["stages[1]"]);
    const mission = await session.call("template", TEMPLATE);
    mission.actions[0].from = "published";
    assert.deepEqual(await fields("create", { mission_id: "x", mission }), ["mission.actions[0]", "mission.actions"]);
  });

  await t.step("a refused batch leaves nothing behind", async () => {
    await createMission(session, "atomic");
    const before = await record(session, "atomic", observe("requested", "published", { id: "taken" }));
    const refused = async (code, ...events) =>
      refusal(session, "record", await batch(session, "atomic", ...events), code);
    const stage = observe("stage", "draft");
    await refused("SOURCE_NOT_AUTHORISED", stage, observe("receipt", "accepted", { source: "publisher" }));
    await refused("INVALID_ARGUMENTS", stage, observe("stage", "nowhere"));
    await refused("BEGIN_NOT_OPEN", stage, end("never"));
    await refused("EVENT_ID_CONFLICT", stage, stage);
    await refused("EVENT_ID_CONFLICT", stage, observe("requested", "published", { id: "taken" }));
    assert.equal((await refused("BEGIN_NOT_PERMITTED", begin("early"))).decision, "observe");
    const stale = await refusal(
      session,
      "record",
      { mission_id: "atomic", revision: 0, events: [stage] },
      "STALE_REVISION",
    );
    assert.equal(stale.current_revision, 1);
    assert.equal((await session.call("snapshot", { mission_id: "atomic" })).journal_digest, before.journal_digest);
  });

  await t.step("only the identical batch at its original revision is a replay", async () => {
    await createMission(session, "resend");
    const sent = await batch(session, "resend", ...authorised());
    await session.call("record", sent);
    await refusal(session, "record", { ...sent, revision: 2 }, "EVENT_ID_CONFLICT");
    await refusal(session, "record", { ...sent, events: sent.events.slice(0, 1) }, "EVENT_ID_CONFLICT");
    assert.equal((await session.call("record", sent)).replayed, true);
  });

  await t.step("imported history completes, and says that its receipt was recorded late", async () => {
    await createMission(session, "imported");
    const at = Date.now() / 1000 - 86_400;
    const history = [...authorised(), ...delivery("b"), observe("receipt", "accepted")];
    await record(session, "imported", ...history.map((event) => ({ ...event, at })));
    const { decision, facts, reason } = await session.call("snapshot", { mission_id: "imported" });
    assert.deepEqual([decision, facts.receipt.recorded_late], ["complete", true]);
    assert.match(reason, /recorded late, 864\d\d/);
    await refusal(session, "missions", { mission_id: "imported", cursor: "later" }, "INVALID_ARGUMENTS");
  });

  await t.step("the largest batch and its history stay within the result budget", async () => {
    await createMission(session, "long");
    const events = Array.from({ length: 1000 }, (_, n) => observe("stage", "draft", { id: `${n}`.padStart(100, "x") }));
    const result = await record(session, "long", ...events);
    // No token is shorter than a byte, and the result travels as text and as structured content.
    assert(2 * new TextEncoder().encode(JSON.stringify(result)).length < 25_000);
    assert.equal(result.events.length + result.events_omitted, 1000);
    assert.deepEqual((await allEvents(session, "long")).map(({ id }) => id), events.map(({ id }) => id));
    await refusal(session, "record", await batch(session, "long", ...events, begin("extra")), "INVALID_ARGUMENTS");
  });

  await t.step("the longest texts in the widest characters still give a snapshot and a lesson", async () => {
    const evidence = "語".repeat(4000);
    await refusal(session, "template", { ...TEMPLATE, objective: "\u0001".repeat(4000) }, "INVALID_ARGUMENTS");
    await createMission(session, "wide", { instructions: [evidence] });
    const opening = authorised().map((event) => ({ ...event, evidence }));
    const repair = await record(
      session,
      "wide",
      ...opening,
      ...delivery("b"),
      observe("receipt", "needs-work", { evidence }),
    );
    assert.equal(repair.decision, "repair");
    await record(session, "wide", observe("receipt", "accepted", { evidence }));
    const { cases: [practice] } = await session.call("lesson", { mission_id: "wide", context: evidence, checks: [] });
    assert(practice.truncated && practice.observations.some(({ value }) => value === "accepted"));
  });

  await t.step("the list of missions pages", async () => {
    const ids = Array.from({ length: 120 }, (_, n) => `page-${1000 + n}`);
    for (const id of ids) await createMission(session, id);
    const listed = (await allPages(session, "missions", {}, "missions")).filter(({ mission_id }) =>
      mission_id.startsWith("page-")
    );
    assert.deepEqual(
      listed.map(({ mission_id, decision }) => [mission_id, decision]),
      ids.map((id) => [id, "observe"]),
    );
  });

  await t.step("arguments arrive as hosts send them", async () => {
    const mission = await session.call("template", {
      ...TEMPLATE,
      stages: '["1", "2"]',
      budget: "60",
      estimate_seconds: null,
    });
    assert.deepEqual([mission.stages, mission.budget, mission.actions[0].estimate_seconds], [["1", "2"], 60, 1]);
    await session.call("create", { mission_id: "7", mission: JSON.stringify(mission) });
    const events = [observe("budget", "90", { at: null, evidence: '{"a": \0\ud800\'); --' }), observe("stage", 1)];
    const result = await session.call("record", { mission_id: "7", revision: "0", events: JSON.stringify(events) });
    assert.deepEqual([result.budget.limit, result.facts.stage.value], [90, "1"]);
    assert.equal((await allEvents(session, "7"))[0].evidence, '{"a": ␀\ufffd\'); --');
  });
});
