import assert from "node:assert/strict";
import { evolveSession, newSession, snapshotsOf } from "../../../src/domain/sessions/session.ts";
import { actionAtStop, isAnotherSessions } from "../../../src/domain/sessions/stop_gate.ts";

const MET = { kind: "project_met", project: { root: "/p", digest: "first", rules: {} } };
const WROTE = { kind: "wrote", write: { call: "a", to: 1 } };
const began = (snapshot) => ({ kind: "turn_began", at: 5, snapshots: { "/p": snapshot } });
const after = (...changes) =>
  [MET, ...changes].map((one) => one.kind ? one : { kind: one }).reduce(evolveSession, newSession(0));
const ALLOWED = { kind: "stop_allowed", at: 9, snapshots: { "/p": "end" }, changed: ["/p"] };

Deno.test("a turn's phase follows its writes, prompts and stops", () => {
  const histories = [
    [[], "clean"],
    [["person_spoke", "stop_put_off"], "clean"],
    [[WROTE], "changed"],
    [[WROTE, "person_spoke"], "interrupted"],
    [[WROTE, "person_spoke", "stop_put_off"], "interrupted"],
    [[WROTE, "person_spoke", WROTE], "changed"],
    [[WROTE, "stop_put_off", WROTE, "person_spoke"], "waiting"],
    [[WROTE, "stop_put_off", "sent_back", "person_spoke"], "interrupted"],
    [[WROTE, ALLOWED], "clean"],
  ];
  assert.deepEqual(histories.map(([changes]) => after(...changes).turn.phase), histories.map(([, phase]) => phase));
});

Deno.test("only the person's next word earns another sending back", () => {
  assert.equal(after(WROTE, "sent_back", ALLOWED, began("a"), WROTE).turn.wasSentBack, true);
  assert.equal(after(WROTE, "sent_back", "person_spoke").turn.wasSentBack, false);
});

Deno.test("the first rules and the first files are kept, and a turn's start never hides its changes", () => {
  const again = { kind: "project_met", project: { root: "/p", digest: "second", rules: {} } };
  const noted = { kind: "files_noted", root: "/p", snapshot: "late" };
  const session = after(began("a"), again, began("b"), WROTE, began("c"), noted);
  const { project, atSessionStart, atTurnStart } = session.projects["/p"];
  assert.deepEqual([project.digest, atSessionStart, atTurnStart], ["first", "a", "b"]);
  assert.deepEqual([...snapshotsOf(session)], ["a", "b"]);
  assert.equal(after(WROTE, ALLOWED, began("a"), { ...ALLOWED, changed: [] }).projects["/p"].wasChanged, true);
});

Deno.test("a session stays small, and calls whose end never came do not crowd out a running check", () => {
  const check = { kind: "call_started", call: "check", running: { startedAt: 0, snapshots: { "/p": "s" } } };
  const many = Array.from({ length: 1000 }, (_, n) => [
    { kind: "call_started", call: `call ${n}`, running: { startedAt: n + 1 } },
    { kind: "ending_seen", key: `key ${n}` },
    { kind: "ending_seen", key: "reported again and again" },
    WROTE,
  ]).flat();
  const session = after(check, ...many);
  assert(JSON.stringify(session).length < 10_000);
  assert(session.running.check && session.running["call 999"] && session.seenEndings.includes("key 950"));
});

const STOPS = {
  "untested changes": [{}, "send_back"],
  "the gate off": [{ mode: "off", changes: "unknown" }, "nothing"],
  "no change": [{ changes: "none", isAwaited: true }, "nothing"],
  "no call that writes": [{ turn: { phase: "clean" } }, "nothing"],
  "work in the background": [{ isAwaited: true, isGood: true }, "put_off"],
  "work that has ended since": [{ turn: { phase: "waiting" } }, "send_back"],
  "unknown files": [{ changes: "unknown" }, "tell_person"],
  "a pass": [{ isGood: true, mode: "warn" }, "nothing"],
  "a false claim and no change": [{ mode: "claims", changes: "none", isClaimUnbacked: true }, "send_back"],
  "a gate for claims alone": [{ mode: "claims" }, "nothing"],
  "an admission": [{ isAdmitted: true }, "tell_person"],
  "a part that passed": [{ partPassed: true }, "tell_person"],
  "failures that were there before": [{ failures: { before: {} } }, "tell_person"],
  "no way for a run to count": [{ isBeyondAgent: true }, "tell_person"],
  "an interruption": [{ turn: { phase: "interrupted" } }, "tell_person"],
  "a gate that warns": [{ mode: "warn" }, "tell_person"],
  "a paused agent": [{ isPaused: true }, "tell_person"],
  "a host that ends the turn anyway": [{ isFinal: true }, "tell_person"],
  "an agent that was sent back": [{ turn: { phase: "changed", wasSentBack: true } }, "tell_person"],
};

for (const [name, [facts, action]] of Object.entries(STOPS)) {
  Deno.test(`a stop with ${name}: ${action}`, () => {
    assert.equal(actionAtStop({ mode: "block", turn: { phase: "changed" }, changes: "some", ...facts }), action);
  });
}

Deno.test("a change is another session's only where a hook shows that", () => {
  const [edit, line] = [{ paths: ["/p/a"], to: 200 }, { from: 100, to: 200 }];
  const cases = [
    [150, [], [edit], true],
    [undefined, [line], [edit], true],
    [150, [edit], [edit], false],
    [300, [], [edit], false],
    [199, [{ from: 201, to: 300 }], [edit], false],
    [150, [{ from: 201, to: 300 }], [edit], true],
    [150, [], [{ ...edit, paths: ["/p/b"] }], false],
    [150, [{ from: 10, to: 20 }], [line], true],
    [50, [], [line], false],
    [150, [line], [line], false],
    [150, [{ to: 400 }], [line], false],
    [150, [], [{ to: 200 }], false],
    [undefined, [], [line], false],
  ];
  const found = cases.map(([modifiedAt, own, others]) => isAnotherSessions({ path: "/p/a", modifiedAt }, own, others));
  assert.deepEqual(found, cases.map((one) => one[3]));
});
