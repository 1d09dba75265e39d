import type { Policy } from "../../config/policy.ts";
import { assess } from "./assessment.ts";
import { type Conduct, evolveConduct } from "./conduct.ts";
import type { ConductEvent, Timed } from "./events.ts";
import { scoredVerdictOf } from "./verdict.ts";
import { haltFor } from "./recovery.ts";

/** The events to store for a piece of evidence: itself, and then the halt that it calls for, if any. */
export function eventsForEvidence(
  uuid: string,
  before: Conduct,
  event: Timed<ConductEvent>,
  policy: Policy,
): Timed<ConductEvent>[] {
  const conduct = evolveConduct(before, event);
  const assessment = assess(conduct.evidence, policy);
  const halted = haltFor(uuid, conduct, assessment, policy);
  const halts = halted ? [{ ...halted, at: event.at }] : [];
  if (event.kind !== "check_in") return [event, ...halts];

  // A check-in also keeps what the agent was told, because a later policy could not work that out again.
  const { verdict, metrics } = scoredVerdictOf(halts.reduce(evolveConduct, conduct), assessment, policy);
  return [{ ...event, told: { verdict, metrics } }, ...halts];
}
