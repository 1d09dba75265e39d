import { requiredVerifier } from "../../domain/missions/authority.ts";
import type { Verifier } from "../../domain/missions/events.ts";
import { VERIFIER_NAMES } from "../../domain/missions/explanation.ts";
import { detailsOf, priorityOf, titleOf } from "../../domain/missions/state.ts";
import type { Work } from "../../domain/missions/work_queries.ts";
import type { Standing, WorkState } from "../../domain/missions/work_state.ts";

/** A mission or a task as a person's commands give it. */
export interface WorkOverview {
  mission_id: string;
  state: WorkState;
  verified_by: Verifier | null;
  title: string;
  kind: "task" | "mission";
  details?: string;
  reviewer: Verifier;
  after?: string[];
  priority?: number;
  project?: string;
}

export function overviewOf({ id, state, standing }: Work): WorkOverview {
  return {
    mission_id: id,
    state: standing.state,
    verified_by: standing.verified_by ?? null,
    title: titleOf(state),
    kind: state.task ? "task" : "mission",
    details: detailsOf(state),
    reviewer: requiredVerifier(state),
    after: state.task?.after,
    priority: priorityOf(state),
    project: state.task?.project,
  };
}

/** It can follow "is", or a count. */
export function stateInWords(state: WorkState): string {
  return state === "needs_work" ? "in need of work" : state.replace("_", " ");
}

export function standingInWords({ state, awaits, verified_by }: Standing): string {
  if (verified_by === "self") return "done, on the worker's word alone";
  if (verified_by) return `done, verified by ${VERIFIER_NAMES[verified_by]}`;
  const words = stateInWords(state);
  if (awaits === "principal") return `${words}, escalated to its principal`;
  return awaits && awaits !== "self" ? `${words}, by ${VERIFIER_NAMES[awaits]}` : words;
}
