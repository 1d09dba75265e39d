// What a task may be made to wait for: missions that exist, and that do not wait for it in turn.
import { sql } from "kysely";
import { Refusal, refuseProblems } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { loadStream, loadStreams } from "../../store/streams.ts";
import { missionStreams } from "./journal.ts";
import { MAX_DEPENDENCIES } from "./limits.ts";

export function distinctIds(ids: string[]): string[] {
  return [...new Set(ids)].sort();
}

function refuseAfter(message: string): Refusal {
  return refuseProblems("INVALID_ARGUMENTS", [{ path: "after", message }]);
}

/**
 * Each is locked, so that it cannot be finished unseen while the task is linked to it. This is enough for a new task:
 * nothing waits for it yet, so the one cycle that could arise is that it comes after itself.
 */
export async function requireEarlier(tx: Transaction, id: string, after: string[]): Promise<void> {
  for (const earlier of after) {
    if (earlier === id) throw refuseAfter("a task cannot come after itself");
    if (await loadStream(tx, missionStreams, earlier)) continue;
    throw new Refusal("MISSION_NOT_FOUND", `after: there is no mission "${earlier}"`, {
      next_action: "Add that task first, and use the ID that it is given. Nothing was changed.",
    });
  }
}

/**
 * Call it before loading a task whose `after` is to change. Such changes are made one at a time, or two writers could
 * each add half of a cycle. The task, and all that it comes or will come after, are then locked in the order of their IDs.
 */
export async function lockOrder(tx: Transaction, id: string, after: string[]): Promise<void> {
  await tx.lock("tasks", "order");
  const [stream] = await loadStreams(tx, missionStreams, [id]);
  const involved = distinctIds([id, ...after, ...stream?.state.task?.after ?? []]);
  for (const mission of involved) await tx.lock(missionStreams.name, mission);
}

/** For a task that exists, under the locks of `lockOrder`. `after` is all that it would come after. */
export async function requirePossibleOrder(tx: Transaction, id: string, after: string[]): Promise<void> {
  if (after.length === 0) return;
  if (after.length > MAX_DEPENDENCIES) throw refuseAfter(`a task comes after at most ${MAX_DEPENDENCIES} others`);
  await requireEarlier(tx, id, after);
  const { rows: [follower] } = await sql<{ id: string }>`with recursive followers (id) as (
      select id from work_order where after_id = ${id}
      union select work_order.id from work_order join followers on work_order.after_id = followers.id
    ) select id from followers where id in (${sql.join(after)}) limit 1`.execute(tx.db);
  if (follower) throw refuseAfter(`"${follower.id}" already waits for "${id}", so that would be a cycle`);
}
