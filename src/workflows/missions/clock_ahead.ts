import { commandOn, type Setup } from "../../config/setup.ts";
import type { MissionStream } from "../../domain/missions/journal.ts";
import { isoTime } from "../../platform/clock.ts";
import { Refusal } from "../../platform/refusal.ts";

/** The refusal of a write to a mission whose last event lies in the future. */
export function clockAhead({ id, state }: MissionStream, now: number, setup: Setup, event_id?: string): Refusal {
  const { last_at = now } = state;
  const command = commandOn(setup, ["journal", "accept-clock"], id);
  const message = `Nothing was recorded: the clock says ${isoTime(now)}, and the last event is from ${
    isoTime(last_at)
  }`;
  return new Refusal("CLOCK_REGRESSION", message, {
    last_at,
    event_id,
    next_action:
      `If the clock is wrong now, have it corrected. If it was wrong then, ask your person to run: ${command}`,
  });
}
