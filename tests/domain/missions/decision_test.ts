import assert from "node:assert/strict";
import { authorised, begin, delivery, end, futile, observe } from "../../support/missions.ts";
import { given, missionWith, NOW } from "../../support/rules.ts";

const THREE = { stages: ["draft", "reviewed", "published"], instructions: ["review", "publish"] };
const delivered = () => [...authorised(), ...delivery("b")];
const old = { observed_at: NOW - 3601 };

const rows = [
  ["nothing is requested", [observe("stage", "draft")], "observe requested"],
  ["the stage is unknown", [observe("requested", "published")], "observe stage"],
  ["work is requested", authorised(), "act"],
  ["a begin is open, whatever was seen since", [
    ...authorised(),
    begin("b"),
    observe("stage", "published"),
    observe("receipt", "accepted"),
  ], "reconcile"],
  ["an end alone does not move the stage", [...authorised(), begin("b"), end("b", { outcome: "ok" })], "observe stage"],
  ["the old stage, seen before the end, proves nothing", [
    ...authorised(),
    begin("b"),
    observe("stage", "draft"),
    end("b"),
  ], "observe stage"],
  ["the old stage, seen after the end", [...authorised(), ...futile(1)], "act"],
  ["a look that predates the end", [
    ...authorised(),
    begin("b"),
    end("b"),
    observe("stage", "draft", { observed_at: NOW - 1 }),
  ], "observe stage"],
  ["the final stage is reached", delivered(), "observe receipt"],
  ["an accepted receipt", [...delivered(), observe("receipt", "accepted")], "complete"],
  ["a needs-work receipt", [...delivered(), observe("receipt", "needs-work")], "repair"],
  ["a receipt from before the final stage", [
    ...authorised(),
    observe("receipt", "accepted"),
    observe("stage", "published"),
  ], "observe receipt"],
  ["a receipt from before the end", [
    ...authorised(),
    begin("b"),
    observe("stage", "published"),
    observe("receipt", "accepted"),
    end("b"),
  ], "observe receipt"],
  [
    "a repair needs a new receipt",
    [...delivered(), observe("receipt", "needs-work"), ...delivery("fix")],
    "observe receipt",
  ],
  ["seeing the final stage again keeps the receipt", [
    ...delivered(),
    observe("receipt", "accepted"),
    observe("stage", "published"),
  ], "complete"],
  ["leaving the final stage loses it", [
    ...delivered(),
    observe("receipt", "accepted"),
    observe("stage", "draft"),
    observe("stage", "published"),
  ], "observe receipt"],
  ["an older observation replaces nothing", [
    ...delivered(),
    observe("receipt", "accepted"),
    observe("stage", "draft", { observed_at: NOW - 5 }),
  ], "complete"],
  ["the requested stage is reached", [observe("requested", "draft"), observe("stage", "draft")], "wait requested"],
  ["the requested stage is passed", [
    observe("requested", "draft"),
    observe("stage", "published"),
    observe("receipt", "accepted"),
  ], "wait requested"],
  [
    "the request is stale",
    [observe("requested", "published", old), observe("stage", "draft", old)],
    "observe requested",
  ],
  ["the stage is stale", [observe("requested", "published"), observe("stage", "draft", old)], "observe stage"],
  ["four futile attempts", [...authorised(), ...futile(4)], "act"],
  ["five futile attempts", [...authorised(), ...futile(5)], "escalate requested"],
  ["the principal asks again", [...authorised(), ...futile(5), observe("requested", "published")], "act"],
  ["the budget is exactly enough", [...authorised(), observe("budget", 1)], "act"],
  ["the budget is short", [...authorised(), observe("budget", 0.5)], "escalate budget"],
  [
    "the budget never blocks completion",
    [...delivered(), observe("budget", 0), observe("receipt", "accepted")],
    "complete",
  ],
];
for (const [name, events, expected] of rows) {
  Deno.test(`${name}: ${expected}`, () => assert.equal(given(events).next(), expected));
}

Deno.test("completion does not lapse, and a stale receipt neither counts nor displaces one that does", () => {
  const mission = given(delivered());
  const late = (value) => mission.and([observe("receipt", value, { observed_at: NOW + 4000 })], NOW + 9000);
  mission.and([observe("receipt", "accepted")]);
  assert.equal(late("needs-work").next(NOW + 1e6), "complete");
  assert.equal(mission.snapshot().facts.receipt.value, "accepted");
  assert.equal(
    given(delivered()).and([observe("receipt", "accepted", { observed_at: NOW + 1 })], NOW + 9000).next(),
    "observe receipt",
  );
});

Deno.test("an observer may reverse itself either way, and the snapshot says so", () => {
  const mission = given([...delivered(), observe("receipt", "accepted")]);
  assert.doesNotMatch(mission.snapshot().reason, /reversed/);
  assert.match(mission.and([observe("receipt", "needs-work")]).snapshot().reason, /reversed.*accepted/);
  assert.equal(mission.next(), "repair");
  assert.match(mission.and([observe("receipt", "accepted")]).snapshot().reason, /reversed.*needs-work/);
  assert.equal(mission.next(), "complete");
});

Deno.test("an advance restarts the count of futile attempts, and five rejected repairs escalate", () => {
  const advance = [begin("ok"), observe("stage", "reviewed"), end("ok")];
  assert.equal(given([...authorised(), ...futile(4), ...advance], THREE).snapshot().action.id, "step-2");
  const repairs = (count) =>
    Array.from({ length: count }, (_, n) => [...delivery(`r${n}`), observe("receipt", "needs-work")]).flat();
  assert.equal(given([...authorised(), ...repairs(5)]).next(), "repair");
  assert.equal(given([...authorised(), ...repairs(6)]).next(), "escalate requested");
});

Deno.test("every end spends, and only known ones teach the estimate", () => {
  const mission = given([...authorised(), begin("a")]).and([end("a"), observe("stage", "draft")], NOW + 10);
  mission.and([begin("b"), end("b", { duration_seconds: 30 }), observe("stage", "draft")], NOW + 10);
  mission.and(
    [begin("c"), end("c", { duration_seconds: 200, outcome: "unknown" }), observe("stage", "draft")],
    NOW + 10,
  );
  assert.deepEqual([mission.snapshot().budget, mission.snapshot().action.estimate_seconds], [
    { limit: 300, spent: 240 },
    20,
  ]);
  const short = mission.and([observe("budget", 259)], NOW + 10).snapshot();
  assert.deepEqual([short.decision, short.suggested_events[0].fact], ["escalate", "budget"]);
});

Deno.test("a begin may not skip a step", () => {
  assert.throws(() => given([...authorised(), begin("b", { action: "step-2" })], THREE), {
    code: "BEGIN_NOT_PERMITTED",
  });
  assert.throws(() => given([...authorised(), begin("a"), begin("b")]), { code: "BEGIN_NOT_PERMITTED" });
});

Deno.test("verification says who vouched for the work", () => {
  const worker = { uuid: "w", ancestors: [] };
  const verification = (actor) =>
    given([
      ...authorised(),
      begin("b", { actor: worker }),
      end("b"),
      observe("stage", "published"),
      observe("receipt", "accepted", { actor }),
    ])
      .snapshot().verification;
  assert.deepEqual(
    [{ uuid: "o", ancestors: [] }, worker, { uuid: "c", ancestors: ["w"] }, undefined].map(verification),
    ["independent", "self_reported", "self_reported", "unattributed"],
  );
});

Deno.test("an observation is fresh for exactly freshness_seconds", () => {
  const mission = given(authorised());
  assert.deepEqual([mission.next(NOW + 3600), mission.next(NOW + 3600.5)], ["act", "observe requested"]);
});

Deno.test("a begin may name another action, if its weighted estimate fits the budget", () => {
  const [usual] = missionWith().actions;
  const actions = [usual, { ...usual, id: "costly", estimate_seconds: 10, weight: 4 }];
  const beginCostly = (budget) =>
    given([...authorised(), observe("budget", budget), begin("b", { action: "costly" })], { actions });
  assert.equal(beginCostly(40).snapshot().open_begin.action, "costly");
  assert.throws(() => beginCostly(39), { code: "BEGIN_NOT_PERMITTED" });
});
