import { unknownEvent } from "../../store/unknown_event.ts";
import type { Finding, OperationEvent, Reservation } from "./events.ts";
import type { OperationResult } from "./results.ts";

/** One field per event kind. A result that arrives after a finding is kept beside it. */
export interface OperationState {
  reserved: Reservation & { at: number };
  recorded?: { result: OperationResult; at: number };
  unanswered?: { cause: string; at: number };
  resolved?: Finding & { at: number };
}

/** A change to what this gives needs a new `version` in journal.ts. */
export function evolve(state: OperationState | undefined, event: OperationEvent): OperationState {
  const { at } = event;
  if (event.kind === "reserved") {
    const { tool, request, identity, by } = event;
    return { reserved: { tool, request, identity, by, at } };
  }
  if (!state) throw new Error(`A ${event.kind} event precedes its reservation`);
  switch (event.kind) {
    case "recorded":
      return { ...state, recorded: { result: event.result, at } };
    case "unanswered":
      return { ...state, unanswered: { cause: event.cause, at } };
    case "resolved":
      return { ...state, resolved: { outcome: event.outcome, note: event.note, at } };
    default:
      throw unknownEvent(event);
  }
}
