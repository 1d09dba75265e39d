// What an agent says of a task once it is started: a note, that it is finished or given back, or a review.
import { policyOf } from "../../config/policy.ts";
import type { Draft } from "../../domain/missions/draft.ts";
import type { MissionStream } from "../../domain/missions/journal.ts";
import { distinctIds, lockOrder, requirePossibleOrder } from "../../domain/missions/work_order.ts";
import { withStanding, type Work } from "../../domain/missions/work_queries.ts";
import { standingOfWork } from "../../domain/missions/work_state.ts";
import { digestOfJson } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import { loadAgent } from "../agents/agent_stream.ts";
import { type ChecksToPass, doubtOfPass, requirePassed } from "../checks/task_checks.ts";
import { commitDraft } from "../missions/commit_events.ts";
import { attemptKey } from "../missions/grade_receipt.ts";
import { checkIn } from "../verdicts/check_in.ts";
import { claimedRefusal, IF_STARTED_ELSEWHERE, isRetry, loadTask, type TaskCall } from "./task_call.ts";
import { checkStatesOf } from "./task_project.ts";
import { nextActionFor } from "./task_view.ts";

export interface Delivery {
  summary: string;
  confidence?: number;
  unverified_reason?: string;
}

/** Commits what `prepare` allows and drafts, unless this call, which `request` identifies, has been made already. */
async function once(
  call: TaskCall,
  stream: MissionStream,
  request: unknown[],
  prepare: () => Promise<(draft: Draft) => void>,
): Promise<Work> {
  const batch = digestOfJson(request);
  if (await isRetry(call, stream, batch)) return await withStanding(call.tx, stream);
  return await commitDraft(call.tx, stream, { ...call, batch }, await prepare());
}

/** Returns the ID of the caller's begin. */
async function requireHeld(call: TaskCall, stream: MissionStream): Promise<string> {
  const { open_begin } = stream.state;
  if (open_begin?.worker?.uuid === call.agent.id) return open_begin.id;
  if (open_begin) {
    const { message, details } = await claimedRefusal(call.tx, stream);
    const advice = "It is not yours, so do no more work on it. Tell its holder what you did, with the action note.";
    // A caller that has never worked on anything may be the holder itself, without its proof.
    const next_action = call.agent.state.latest_mission ? advice : `${IF_STARTED_ELSEWHERE} Otherwise: ${advice}`;
    throw new Refusal("TASK_CLAIMED", message, { ...details, next_action });
  }
  const work = await withStanding(call.tx, stream);
  const { state } = work.standing;
  const details = { mission_id: work.id, state, next_action: await nextActionFor(call, work) };
  throw new Refusal("BEGIN_NOT_OPEN", `You do not hold "${work.id}": its state is ${state}`, details);
}

export function noteOnTask(call: TaskCall, stream: MissionStream, text: string): Promise<Work> {
  return once(call, stream, ["note", text], () => Promise.resolve((draft) => draft.note(text)));
}

export function finishTask(
  call: TaskCall,
  stream: MissionStream,
  delivery: Delivery,
  toPass: ChecksToPass,
): Promise<Work> {
  const { tx, agent, setup } = call;
  const { summary, confidence, unverified_reason } = delivery;
  return once(call, stream, ["finish", summary, confidence ?? null, unverified_reason ?? null], async () => {
    const attempt = attemptKey(stream.id, await requireHeld(call, stream));
    const reviewer = unverified_reason ? "person" : stream.state.task?.reviewer;
    const passed = reviewer === "checks" ? await requirePassed(tx, toPass) : undefined;
    const doubt = passed && await doubtOfPass(tx, toPass);
    const checkStates = await checkStatesOf(tx, toPass);
    if (confidence !== undefined) {
      const claim = { response_text: summary, confidence, attempt };
      await checkIn(tx, await loadAgent(tx, agent.id), claim, policyOf(setup.settings.policy));
    }
    return (draft) => {
      draft.deliver(summary, unverified_reason ?? doubt, checkStates);
      if (stream.state.rejected_by_person) return;
      if (passed && !doubt) draft.receiptOfChecks(passed);
      if (reviewer === "self") draft.receipt(true, "The worker's own word");
    };
  });
}

export async function releaseTask(call: TaskCall, id: string, text?: string, more: string[] = []): Promise<Work> {
  const after = more.length > 0 ? distinctIds(more) : undefined;
  if (after) await lockOrder(call.tx, id, after);
  const stream = await loadTask(call.tx, id);
  return await once(call, stream, ["release", text ?? null, ...after ?? []], async () => {
    await requireHeld(call, stream);
    if (after) await requirePossibleOrder(call.tx, id, distinctIds([...stream.state.task?.after ?? [], ...after]));
    return (draft) => (text === undefined ? draft : draft.note(text)).giveUp("released", "Given back").requeue(after);
  });
}

export function reviewTask(call: TaskCall, stream: MissionStream, accepted: boolean, text: string): Promise<Work> {
  const { last_attempt, objections = [] } = stream.state;
  // The same words are a new review of a new delivery, and an acceptance is one again once the objections have changed.
  const others = accepted ? objections.filter(({ actor }) => actor?.uuid !== call.agent.id).map(({ id }) => id) : [];
  return once(call, stream, ["review", accepted, text, last_attempt?.id ?? null, others], () => {
    const { state } = standingOfWork(stream.state);
    if (state === "in_review" || state === "needs_work" || state === "done") {
      return Promise.resolve((draft) => draft.receipt(accepted, text));
    }
    throw new Refusal("WRONG_STATE", `"${stream.id}" has nothing to review: it is not finished, or it was cancelled`, {
      next_action: "Review it when it is in_review. To tell its worker something now, use the action note.",
    });
  });
}
