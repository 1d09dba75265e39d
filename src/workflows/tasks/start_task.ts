import { isOnTrial } from "../../domain/governance/verdict.ts";
import type { MissionStream } from "../../domain/missions/journal.ts";
import { findPlaces, findWork, withStanding, type Work } from "../../domain/missions/work_queries.ts";
import { Refusal } from "../../platform/refusal.ts";
import { peekAgent } from "../agents/agent_stream.ts";
import { commitDraft } from "../missions/commit_events.ts";
import { permitWork } from "../recovery/permit_work.ts";
import { interruptionOf } from "./interruption.ts";
import { claimedRefusal, loadTask, openTasksOf, type TaskCall } from "./task_call.ts";
import { nextActionFor } from "./task_view.ts";

/** No more held tasks are looked at for an interrupted one, so that the cost does not grow with their number. */
const MOST_HELD_READ = 10;

/** A paused agent is told so even when there is nothing to start, or it holds the task already. */
export async function refuseIfPaused({ tx, agent, connection }: TaskCall): Promise<void> {
  const { halt } = agent.state;
  if (halt && !isOnTrial(halt)) await permitWork(tx, agent.id, "begin", connection);
}

/** Claims a task that is locked. Its holder may ask again, which changes nothing. */
export async function startTask(call: TaskCall, stream: MissionStream, takeOver = false): Promise<Work> {
  const { tx, agent, connection } = call;
  const work = await withStanding(tx, stream);
  const { open_begin } = stream.state;
  if (open_begin?.worker?.uuid === agent.id) return work;
  if (open_begin && !takeOver) throw await claimedRefusal(tx, stream);
  const { state } = work.standing;
  if (!open_begin && state !== "ready" && state !== "needs_work") {
    const details = { mission_id: work.id, state, next_action: await nextActionFor(call, work) };
    throw new Refusal("BEGIN_NOT_PERMITTED", `"${work.id}" cannot be started: its state is ${state}`, details);
  }
  await permitWork(tx, agent.id, "begin", connection);
  return await commitDraft(tx, stream, call, (draft) => draft.giveUp("taken", "Taken over").begin());
}

/** The caller's own open task, so that a retry claims no second one; or else the first in the queue. */
export async function startNextTask(call: TaskCall, projects: string[] | undefined): Promise<Work | undefined> {
  const { tx } = call;
  // Callers choose one at a time, or all would wait for the same task and then find it taken.
  await tx.lock("tasks", "next");
  const [own] = await openTasksOf(call);
  if (own !== undefined) return await startTask(call, await loadTask(tx, own));
  for (let [place] = await findPlaces(tx, { state: "ready", tasksOnly: true, projects }, 1); place;) {
    // Somebody may have claimed it by its ID before it was locked.
    const work = await withStanding(tx, await loadTask(tx, place.id));
    if (work.standing.state === "ready") return await startTask(call, work);
    [place] = await findPlaces(tx, { state: "ready", tasksOnly: true, projects }, 1, place);
  }
  return undefined;
}

/** What an agent might do when no task is ready. */
export async function otherWorkAdvice({ tx, setup }: TaskCall, projects: string[] | undefined): Promise<string> {
  const [rejected] = await findPlaces(tx, { state: "needs_work", tasksOnly: true, projects }, 1);
  if (rejected) return `${JSON.stringify(rejected.id)} needs repair: start it by its mission_id.`;
  const now = await tx.now();
  for (const held of await findWork(tx, { state: "in_progress", tasksOnly: true, projects }, MOST_HELD_READ)) {
    const holder = await peekAgent(tx, held.state.open_begin?.worker?.uuid);
    if (!interruptionOf(held, holder, now, setup.root)) continue;
    return `${JSON.stringify(held.id)} was interrupted: start it by its mission_id, with take_over.`;
  }
  return "For new work, start with a title.";
}
