import assert from "node:assert/strict";
import { authorised, begin, end, futile, observe } from "../../support/missions.ts";
import { given, NOW } from "../../support/rules.ts";

const HOURS_LATER = NOW + 5 * 3600;
const THREE = { stages: ["draft", "reviewed", "published"], instructions: ["review", "publish"] };
const request = (more = {}) => observe("requested", "published", more);

/** Makes futile attempts for as long as the mission allows, and counts them. */
function attemptsLeft(mission, now = NOW) {
  let count = 0;
  while (mission.next(now) === "act" && count < 10) mission.and(futile(1, `left-${count++}-`), now);
  return count;
}

Deno.test("repeating a request that went stale allows no more attempts", () => {
  const mission = given([...authorised(), ...futile(4)]);
  assert.equal(mission.next(HOURS_LATER), "observe requested");
  assert.equal(attemptsLeft(mission.and(authorised(), HOURS_LATER), HOURS_LATER), 1);
  assert.equal(mission.next(HOURS_LATER), "escalate requested");
});

Deno.test("a request that went stale during the fifth attempt is repeated, and then escalated", () => {
  const mission = given([...authorised(), ...futile(4), begin("slow")]);
  mission.and([end("slow", { duration_seconds: 1 }), observe("stage", "draft")], HOURS_LATER);
  assert.equal(mission.next(HOURS_LATER), "observe requested");
  assert.equal(mission.and([request()], HOURS_LATER).next(HOURS_LATER), "escalate requested");
});

Deno.test("repeating a request or a budget unasked allows no more attempts", () => {
  assert.equal(attemptsLeft(given([...authorised(), ...futile(3), request(), observe("budget", 900)])), 2);
});

Deno.test("a changed request allows five more attempts, unless it is older than the held one", () => {
  const changed = (more) => given([...authorised(), ...futile(3), observe("requested", "reviewed", more)], THREE);
  assert.equal(attemptsLeft(changed({})), 5);
  assert.equal(attemptsLeft(changed({ observed_at: NOW - 1 })), 2);
});

Deno.test("an answer to an escalation allows five more attempts, even hours later", () => {
  const escalated = () => given([...authorised(), ...futile(5)]);
  assert.equal(attemptsLeft(escalated().and([request()])), 5);
  assert.equal(attemptsLeft(escalated().and(authorised(), HOURS_LATER), HOURS_LATER), 5);
});

Deno.test("only the fact that an escalation asks for answers it", () => {
  assert.equal(given([...authorised(), ...futile(5), observe("budget", 900)]).next(), "escalate requested");
  const costly = [begin("costly"), end("costly", { duration_seconds: 300 }), observe("stage", "draft")];
  const overBudget = given([...authorised(), ...futile(4), ...costly]);
  assert.equal(overBudget.next(), "escalate budget");
  assert.equal(attemptsLeft(overBudget.and([observe("budget", 9000)])), 5);
});

Deno.test("what the principal said before the last attempt ended answers nothing", () => {
  const mission = given([...authorised(), ...futile(4)]).and(futile(1, "fifth"), NOW + 10);
  assert.equal(mission.and([request({ observed_at: NOW + 5 })], NOW + 10).next(NOW + 10), "escalate requested");
});
