import { missionStreams } from "../../../src/domain/missions/journal.ts";
import { assertFingerprint } from "../../support/fingerprint.ts";
import { authorised, begin, delivery, end, futile, observe } from "../../support/missions.ts";
import { NOW } from "../../support/rules.ts";

const mission = {
  objective: "Publish",
  stages: ["draft", "published"],
  actions: ["usual", "costly"].map((id, index) => (
    { id, from: "draft", to: "published", instruction: id, estimate_seconds: 1, weight: 1 + index }
  )),
  success_question: "Is it out?",
  sources: { principal: "editor", operator: "publisher", observer: "reader" },
  freshness_seconds: 100,
  budget: 50,
};
const actor = { uuid: "w", ancestors: ["p"] };

const events = [
  ...authorised(),
  ...futile(2),
  observe("requested", "published"),
  ...futile(3, "more"),
  observe("requested", "published"),
  begin("long", { action: "costly", actor, recorded_at: NOW + 500 }),
  end("long", { duration_seconds: 20, outcome: "unknown" }),
  observe("stage", "draft"),
  observe("budget", 500),
  ...futile(1, "last"),
  observe("requested", "draft"),
  observe("requested", "published"),
  ...delivery("b"),
  observe("stage", "draft", { observed_at: NOW }),
  observe("receipt", "needs-work", { actor }),
  ...delivery("repair"),
  observe("receipt", "accepted", { recorded_at: NOW + 9000 }),
  observe("receipt", "needs-work"),
  observe("receipt", "accepted", { at: NOW + 900, observed_at: NOW + 700 }),
  observe("stage", "draft", { at: NOW + 900, observed_at: NOW + 900 }),
];

function stamped(event, index) {
  const at = NOW + index;
  if (event.kind === "begin") return { at, action: "usual", ...event };
  return { at, observed_at: at, ...event, id: `event-${index}` };
}

Deno.test("the mission fold changes only with its version", () => {
  const history = [{ kind: "create", mission }, ...events.map(stamped)];
  assertFingerprint(missionStreams, history, { version: 3, digest: "fe73ea212ca6baa3" });
});
