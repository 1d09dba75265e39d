import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { decide } from "../../../src/domain/missions/decision.ts";
import { createMission, loadMission, missionStreams } from "../../../src/domain/missions/journal.ts";
import { evolve } from "../../../src/domain/missions/fold.ts";
import { Refusal } from "../../../src/platform/refusal.ts";
import { openSqlite } from "../../../src/store/sqlite/store.ts";
import { readEvents } from "../../../src/store/streams.ts";
import { recordBatch } from "../../../src/workflows/missions/record_batch.ts";
import { ANONYMOUS, begin, end, observe } from "../../support/missions.ts";
import { scratch } from "../../support/program.ts";
import { SEED } from "../../support/random.ts";
import { missionWith } from "../../support/rules.ts";

const STAGES = ["draft", "reviewed", "published"];
const FRESH = 20;
const mission = missionWith({
  stages: STAGES,
  instructions: ["review", "publish"],
  freshness_seconds: FRESH,
  budget: 1e6,
});

const move = fc.record({
  what: fc.constantFrom(
    "requested",
    "stage",
    "stage",
    "stage",
    "receipt",
    "receipt",
    "begin",
    "begin",
    "end",
    "end",
    "forged",
  ),
  stage: fc.constantFrom(...STAGES, "published", "published"),
  receipt: fc.constantFrom("accepted", "needs-work"),
  wait: fc.constantFrom(0, 0, 0, 1, 2),
  age: fc.constantFrom(0, 0, 0, 0, 1, 3, FRESH + 1),
});

function eventOf({ what, stage, receipt, age }, at, id, openBegin) {
  const times = { id, at, observed_at: at - age };
  if (what === "begin") return begin(id, { at });
  if (what === "end") return end(openBegin ?? "none", { id, at });
  if (what === "forged") return observe("receipt", "accepted", { ...times, source: "publisher" });
  return observe(what, what === "receipt" ? receipt : stage, times);
}

// The rules restated over the whole history, sharing nothing with the fold that they check.
const timeOf = (event) => event.observed_at ?? event.at;
const later = (a, b) => !b || timeOf(a) > timeOf(b) || (timeOf(a) === timeOf(b) && a.position > b.position);

function checkAgainstHistory(decided, history) {
  const lastBegin = history.findLast(({ kind }) => kind === "begin");
  const lastEnd = history.findLast(({ kind }) => kind === "end");
  const stages = history.filter(({ fact }) => fact === "stage");
  if (decided.decision === "complete") {
    const counting = history.filter((event) =>
      event.fact === "receipt" && event.at - event.observed_at <= FRESH && later(event, lastEnd) &&
      stages.some((stage) => stage.value === "published" && later(event, stage))
    );
    assert.equal(counting.reduce((best, event) => later(event, best) ? event : best, undefined)?.value, "accepted");
  }
  if ((decided.decision === "act" || decided.decision === "repair") && lastBegin) {
    assert(lastEnd?.position > lastBegin.position, "work was recommended while a begin is open");
    const to = mission.actions.find(({ id }) => id === lastBegin.action).to;
    assert(stages.some((stage) => later(stage, lastEnd) || (stage.value === to && later(stage, lastBegin))));
  }
}

Deno.test("random histories keep the journal's promises", async () => {
  const store = await openSqlite(join(scratch(), "journal.db"));
  const seen = new Set();
  let missions = 0;
  const batches = fc.array(fc.array(move, { minLength: 1, maxLength: 2 }), { minLength: 30, maxLength: 60 });
  await fc.assert(
    fc.asyncProperty(batches, async (batches) => {
      const mission_id = `m${missions++}`;
      let stream = await store.write((tx) => createMission(tx, mission_id, mission));
      let [at, ids] = [100, 0];
      const history = [];
      for (const moves of batches) {
        const events = moves.map((move) => eventOf(move, at += move.wait, `e${ids++}`, stream.state.open_begin?.id));
        const outcome = await store.write((tx) =>
          recordBatch(tx, { mission_id, revision: history.length, events }, ANONYMOUS)
        )
          .catch((error) => error instanceof Refusal ? error : Promise.reject(error));
        const before = stream;
        stream = await store.read((tx) => loadMission(tx, mission_id));
        if (outcome instanceof Refusal) assert.deepEqual(stream, JSON.parse(JSON.stringify(before)));
        else for (const event of outcome.events) history.push({ ...event, position: history.length + 1 });
        const decided = decide(stream.state, at);
        checkAgainstHistory(decided, history);
        seen.add(outcome.code ?? decided.decision);
      }
      const stored = await store.read((tx) => readEvents(tx, missionStreams, mission_id, 0, 1000));
      assert.equal(stored.length, history.length + 1);
      assert.deepEqual(
        JSON.parse(JSON.stringify(stored.map(({ event }) => event).reduce(evolve, undefined))),
        stream.state,
      );
    }),
    { seed: SEED, numRuns: 100 },
  );
  await store.close();
  for (const reached of ["complete", "repair", "act", "reconcile", "wait", "BEGIN_NOT_PERMITTED"]) {
    assert(seen.has(reached), reached);
  }
});
