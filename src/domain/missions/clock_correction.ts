// What a mission's state becomes when a person says that its latest events were stamped by a clock that ran ahead.
import type { ClockAccepted } from "./events.ts";
import type { Attempt, HistoryPoint, MissionState } from "./state.ts";

const STEP_SECONDS = 0.001;

function timesHeld(state: MissionState): number[] {
  const { facts, timely_receipt, objections = [], accepted_by_person, final_reached, open_begin, last_attempt } = state;
  const receipts = [timely_receipt, ...objections, accepted_by_person];
  const attempts = [open_begin?.begun, last_attempt?.begun, last_attempt?.ended];
  return [...Object.values(facts), ...receipts, final_reached, ...attempts].flatMap((point) => point?.time ?? []);
}

function withRefund(state: MissionState, { refund }: ClockAccepted): MissionState {
  const index = state.mission.actions.findIndex(({ id }) => id === refund?.action);
  const action = state.mission.actions[index];
  if (!refund || !action) return state;
  const durations = state.durations.map((known, place) =>
    place === index && refund.timed
      ? { count: known.count - 1, total_seconds: Math.max(0, known.total_seconds - refund.seconds) }
      : known
  );
  return { ...state, durations, spent: Math.max(0, state.spent - action.weight * refund.seconds) };
}

/**
 * Moves the future times to just after now. They keep their order: were they all made equal, a receipt from before an
 * attempt's end could come to count for it.
 */
export function withClockAccepted(before: MissionState, event: ClockAccepted): MissionState {
  const future = [...new Set(timesHeld(before))].filter((time) => time > event.at).sort((a, b) => a - b);
  const corrected = (time: number): number => event.at + (future.indexOf(time) + 1) * STEP_SECONDS;
  const moved = <Point extends HistoryPoint>(point: Point): Point =>
    point.time > event.at ? { ...point, time: corrected(point.time) } : point;
  const movedAttempt = <Held extends Attempt>(attempt: Held): Held => ({
    ...attempt,
    begun: moved(attempt.begun),
    recorded_at: Math.min(attempt.recorded_at, event.at),
  });
  const { facts, timely_receipt, objections, accepted_by_person, final_reached, open_begin, last_attempt } = before;
  return {
    ...withRefund(before, event),
    last_at: event.at + future.length * STEP_SECONDS,
    requeued_at: before.requeued_at && Math.min(before.requeued_at, event.at),
    facts: Object.fromEntries(Object.entries(facts).map(([fact, held]) => [fact, moved(held)])),
    timely_receipt: timely_receipt && moved(timely_receipt),
    objections: objections?.map(moved),
    accepted_by_person: accepted_by_person && moved(accepted_by_person),
    final_reached: final_reached && moved(final_reached),
    open_begin: open_begin && movedAttempt(open_begin),
    last_attempt: last_attempt && { ...movedAttempt(last_attempt), ended: moved(last_attempt.ended) },
  };
}
