import { unknownEvent } from "../../store/fold.ts";
import type { FilesNoted, Finding, GuardedEnding, OperationEvent, Reservation } from "./events.ts";
import type { OperationResult } from "./results.ts";

/** One field per event kind. A result that arrives after a finding is kept beside it. */
export interface OperationState {
  reserved: Reservation & { at: number };
  recorded?: { result: OperationResult; at: number };
  unanswered?: { cause: string; at: number };
  ended?: Omit<GuardedEnding, "kind"> & { at: number };
  noted?: Omit<FilesNoted, "kind">[];
  resolved?: Finding & { at: number };
  allowed?: { note?: string; at: number };
}

/** A change to what this gives needs a new `version` in journal.ts. */
export function evolve(state: OperationState | undefined, event: OperationEvent): OperationState {
  const { at } = event;
  if (event.kind === "reserved") {
    const { tool, request, identity, by, guard } = event;
    return { reserved: { tool, request, identity, by, guard, at } };
  }
  if (!state) throw new Error(`A ${event.kind} event precedes its reservation`);
  switch (event.kind) {
    case "recorded":
      return { ...state, recorded: { result: event.result, at } };
    case "unanswered":
      return { ...state, unanswered: { cause: event.cause, at } };
    case "resolved":
      return { ...state, resolved: { outcome: event.outcome, note: event.note, at } };
    case "ended": {
      const { outcome, line_failed, files, tracked } = event;
      return { ...state, ended: { outcome, line_failed, files, tracked, at } };
    }
    case "files_noted":
      return {
        ...state,
        noted: [...state.noted ?? [], { basis: event.basis, files: event.files, tracked: event.tracked }],
      };
    case "allowed":
      return { ...state, allowed: { note: event.note, at } };
    default:
      throw unknownEvent(event);
  }
}

export function isUncertain({ recorded, ended, resolved, allowed }: OperationState): boolean {
  return !(recorded || ended || resolved || allowed);
}
