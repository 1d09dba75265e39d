import { randomUUID } from "node:crypto";
import { eventRowsOf } from "../../store/rows.ts";
import type { Transaction } from "../../store/store.ts";
import { isAhead } from "./clocks.ts";
import type { Begin, ClockAccepted, MissionEvent } from "./events.ts";
import { appendToMission, loadMission, type MissionStream, missionStreams } from "./journal.ts";

/** An attempt that began by the right clock and ended by the wrong one was charged the whole jump. */
async function refundDue(tx: Transaction, id: string, now: number): Promise<ClockAccepted["refund"]> {
  let open: Pick<Begin, "action" | "at"> | undefined;
  let refund: ClockAccepted["refund"];
  for await (const { body } of eventRowsOf(tx, missionStreams.name, id)) {
    const event = JSON.parse(body) as MissionEvent;
    if (event.kind === "begin") open = event;
    if (event.kind === "clock_accepted") {
      // That correction settled all before it, and moved the time of a begin that was open.
      open &&= { action: open.action, at: Math.min(open.at, event.at) };
      refund = undefined;
    }
    if (event.kind !== "end" || !open || event.duration_seconds !== undefined) continue;
    if (open.at <= now && event.at > now) {
      refund = { action: open.action, seconds: event.at - open.at, timed: event.outcome !== "unknown" };
    }
  }
  return refund;
}

/** `was_at` is the time that the mission stood at. It is absent if the mission was not ahead, and nothing was written. */
export async function acceptClock(
  tx: Transaction,
  id: string,
  note: string | undefined,
): Promise<{ stream: MissionStream; was_at?: number }> {
  const stream = await loadMission(tx, id);
  const at = await tx.now();
  if (!isAhead(stream.state, at)) return { stream };
  const refund = await refundDue(tx, id, at);
  const event: ClockAccepted = { kind: "clock_accepted", id: `clock-${randomUUID()}`, at, note, refund };
  return { stream: await appendToMission(tx, stream, [event]), was_at: stream.state.last_at };
}
