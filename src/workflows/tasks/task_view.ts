// What the task tool answers about one task.
import { commandOn } from "../../config/setup.ts";
import { verifierOf } from "../../domain/missions/authority.ts";
import type { Verifier } from "../../domain/missions/events.ts";
import { overrulingNotice, VERIFIER_NAMES } from "../../domain/missions/explanation.ts";
import { detailsOf, titleOf } from "../../domain/missions/state.ts";
import { notDoneAmong } from "../../domain/missions/work_index.ts";
import { cancelledAmong, type Work } from "../../domain/missions/work_queries.ts";
import type { WorkState } from "../../domain/missions/work_state.ts";
import { isoTime } from "../../platform/clock.ts";
import { nameOf } from "../missions/story.ts";
import type { TaskCall } from "./task_call.ts";

export interface TaskView {
  mission_id: string;
  state: WorkState;
  next_action: string;
  verified_by?: Verifier;
  title?: string;
  details?: string;
  reviewer?: Verifier;
  interrupted?: boolean;
  notes?: { text: string; by: string; at: string }[];
  /** What the reviewers found wanting. */
  observer_evidence?: string;
}

const LISTED_DEPENDENCIES = 5;
const LISTED_OBJECTIONS = 2;

const INTERRUPTED =
  "The earlier attempt was interrupted, and may have done some or all of this: read its notes, and look before you repeat anything.";

function awaitingReview({ setup, voice }: TaskCall, { id, state, standing }: Work): string {
  if (standing.awaits === "person" || standing.awaits === "checks") {
    return `It is not done until a person accepts it. Tell yours to run: ${
      commandOn(setup, ["mission", "accept"], id)
    }`;
  }
  if (standing.awaits === "self" || verifierOf(state, voice) === "agent") {
    return "Check the work, then call task with the action review.";
  }
  return "It is not done until an unrelated agent, in another session, reviews it. Your own acceptance will not count.";
}

export async function nextActionFor(call: TaskCall, work: Work): Promise<string> {
  const { task, open_begin } = work.state;
  switch (work.standing.state) {
    case "waiting": {
      const [cancelled] = await cancelledAmong(call.tx, task?.after ?? []);
      if (cancelled !== undefined) {
        return `It comes after ${JSON.stringify(cancelled)}, which was cancelled. A person must amend or cancel it.`;
      }
      const unmet = (await notDoneAmong(call.tx, task?.after ?? [])).slice(0, LISTED_DEPENDENCIES);
      return `It cannot start until these are done: ${unmet.map((id) => JSON.stringify(id)).join(", ")}.`;
    }
    case "ready":
      return "To work on it, call task with the action start and this mission_id.";
    case "needs_work":
      return "To repair it, call task with the action start and this mission_id.";
    case "in_progress":
      return open_begin?.worker?.uuid === call.agent.id
        ? `Do the work, ${
          task?.reviewer === "checks" ? "run the project's checks, " : ""
        }then call task with the action finish and a summary.`
        : "Another agent holds it.";
    case "in_review":
      return awaitingReview(call, work);
    case "done":
      return `It is done, on the word of ${VERIFIER_NAMES[work.standing.verified_by ?? "self"]}.`;
    case "cancelled":
      return "A person cancelled it. Do no work on it.";
  }
}

/** The worker learns of an amendment with the answer to whatever it says next. */
export async function taskView(call: TaskCall, work: Work, isReview = false): Promise<TaskView> {
  const { id: mission_id, state, standing } = work;
  const attempt = state.open_begin ?? state.last_attempt;
  const isAmended = state.amended && attempt && state.amended.position > attempt.begun.position;
  const notices = [
    isReview && overrulingNotice(state).trim(),
    isAmended && "A person amended it after it was started: see title and details.",
    await nextActionFor(call, work),
  ];
  return {
    mission_id,
    state: standing.state,
    verified_by: standing.verified_by,
    ...isAmended && { title: titleOf(state), details: detailsOf(state) },
    next_action: notices.filter(Boolean).join(" "),
  };
}

/** All that one needs to take the work up. */
export async function startedView(call: TaskCall, work: Work): Promise<TaskView> {
  const { task, notes = [], last_attempt, objections } = work.state;
  const view = await taskView(call, work);
  const interrupted = last_attempt?.outcome === "unknown" && last_attempt.given_up !== "released";
  const observer_evidence = objections?.slice(-LISTED_OBJECTIONS).map(({ evidence }) => evidence).join("\n");
  const advice = [interrupted && INTERRUPTED, observer_evidence && "Repair what observer_evidence says."];
  const noteViews = [];
  for (const note of notes) noteViews.push({ text: note.text, by: await nameOf(call.tx, note), at: isoTime(note.at) });
  return {
    ...view,
    title: titleOf(work.state),
    details: detailsOf(work.state),
    reviewer: task?.reviewer,
    interrupted: interrupted || undefined,
    notes: noteViews.length > 0 || interrupted ? noteViews : undefined,
    observer_evidence,
    next_action: [...advice, view.next_action].filter(Boolean).join(" "),
  };
}
