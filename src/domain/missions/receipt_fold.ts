// What a receipt does to a mission's state.
import { mayWithdraw, verifierOf } from "./authority.ts";
import { type Observe, VERIFIERS } from "./events.ts";
import {
  countingReceipt,
  isAfter,
  type MissionState,
  type Observation,
  speaksOfPresentWork,
  type TimelyReceipt,
} from "./state.ts";

/** Far above the number of reviewers that one delivery has. */
const KEPT_OBJECTIONS = 10;

function withObjections(state: MissionState, objections: TimelyReceipt[]): MissionState {
  return { ...state, objections: objections.length > 0 ? objections : undefined };
}

function objectionsOfOthers(state: MissionState, receipt: Observation): TimelyReceipt[] {
  return (state.objections ?? []).filter((held) => !(isAfter(receipt, held) && mayWithdraw(state, receipt, held)));
}

/**
 * A new objection takes the place of its author's earlier one. When there are too many, the lightest gives way, so that
 * a worker cannot push a reviewer's out with objections of its own and then withdraw those.
 */
function withObjection(state: MissionState, receipt: TimelyReceipt): MissionState {
  const others = objectionsOfOthers(state, receipt);
  const weight = ({ verifier }: TimelyReceipt): number => VERIFIERS.indexOf(verifier);
  const kept = others.toSorted((a, b) => weight(b) - weight(a)).slice(0, KEPT_OBJECTIONS - 1);
  return withObjections(state, [...others.filter((held) => kept.includes(held)), receipt]);
}

/** An acceptance that completes nothing still takes back its author's own objection. */
function afterOverruled(state: MissionState, receipt: Observation, event: Observe): MissionState {
  const next = { ...state, overruled: event.overruled };
  if (event.value !== "accepted") return next;
  const remaining = objectionsOfOthers(state, receipt);
  const withdrawsLatest = remaining.length < (state.objections?.length ?? 0) && remaining.length === 0;
  return withObjections({ ...next, timely_receipt: withdrawsLatest ? undefined : state.timely_receipt }, remaining);
}

export function afterReceipt(before: MissionState, observation: Observation, event: Observe): MissionState {
  const { freshness_seconds } = before.mission;
  const isTimely = event.at - event.observed_at <= freshness_seconds;
  if (event.overruled) return isTimely ? afterOverruled(before, observation, event) : before;

  // A receipt may count without being the latest, if the latest was stale when it was recorded.
  const isLatest = isAfter(observation, before.facts.receipt);
  const state = isLatest ? { ...before, facts: { ...before.facts, receipt: observation } } : before;
  if (!isTimely || !isAfter(observation, state.timely_receipt)) return state;

  const earlier = countingReceipt(state);
  const realAge = (event.recorded_at ?? event.at) - event.observed_at;
  const receipt = {
    ...observation,
    verifier: verifierOf(state, observation),
    reverses: earlier && earlier.value !== observation.value ? earlier.value : undefined,
    late_age_seconds: realAge > freshness_seconds ? realAge : undefined,
  };
  const next = { ...state, timely_receipt: receipt };
  if (!speaksOfPresentWork(state, receipt)) return next;
  if (receipt.value !== "accepted") {
    const rejected_by_person = receipt.by === "person" || state.rejected_by_person;
    return withObjection({ ...next, accepted_by_person: undefined, rejected_by_person }, receipt);
  }
  const accepted_by_person = receipt.by === "person" ? receipt : undefined;
  return { ...next, objections: undefined, accepted_by_person, attempts_without_progress: 0 };
}
