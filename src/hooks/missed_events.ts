// A hook that the server answers fails open when the server is dead or off, or the event is too long for it. A stop is
// always answered by a process, so there the turn's events are counted, and what the transcript still shows is made up.
import { nameFor } from "../config/state_directory.ts";
import { remembersWholeTurn } from "../domain/sessions/session.ts";
import type { EndedCall } from "../hosts/event.ts";
import { type EventContext, isOurTool } from "./context.ts";

export interface Missed {
  /** Oldest first. */
  calls: EndedCall[];
  /** For the person. */
  notice?: string;
}

/** With no transcript, only a line that began and never ended shows that an event was lost. */
function linesWithNoEnd(context: EventContext): number {
  const { running, turn: { promptedAt = 0 } } = context.session.state;
  return Object.entries(running).filter(([key, { startedAt, background }]) =>
    startedAt >= promptedAt && !background && !context.event.background?.length &&
    context.isFirstTime(nameFor("no end", key))
  ).length;
}

/** Call it before the stop's own endings are gathered. */
export function missedEvents(context: EventContext): Missed {
  const { event, session } = context;
  const { seenEndings, turn, hasLostEvent } = session.state;
  // A session keeps no state until it meets a project, so there is nothing to compare with.
  if (context.projects.length === 0 || !event.finishedSince) return { calls: [] };
  const finished = event.finishedSince(turn.promptedAt ?? turn.since);
  const isSeen = ({ key }: EndedCall): boolean => seenEndings.includes(nameFor(key));
  const work = finished?.filter((call) => !isOurTool(call)) ?? [];
  // Only the latest endings are remembered, and those that the host keeps reporting for want of an event of their own.
  const first = remembersWholeTurn(session.state) ? 0 : work.findIndex((call) => call.isOwedEvent && isSeen(call));
  const calls = first < 0 ? [] : work.slice(first).filter((call) => !isSeen(call));
  const lost = finished ? calls.filter(({ isOwedEvent }) => isOwedEvent).length : linesWithNoEnd(context);
  if (hasLostEvent) session.change({ kind: "loss_told" });
  if (lost === 0 && !hasLostEvent) return { calls };
  const advice = hasLostEvent ? "one was too long for the server" : "see that the host's packr server is running";
  const madeUp = calls.length > 0 ? " What the transcript shows of them has been recorded." : "";
  return { calls, notice: `packr: events were missed in this turn: ${advice}.${madeUp}` };
}
