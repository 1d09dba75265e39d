// Writes the `work` and `work_order` tables, by which work is found without reading any other.
import { sql } from "kysely";
import type { Transaction } from "../../store/store.ts";
import type { Tables } from "../../store/tables.ts";
import { type MissionState, priorityOf } from "./state.ts";
import { standingOfWork } from "./work_state.ts";

export type WorkRow = Tables["work"];

/** Times are whole milliseconds. This puts a released task behind one that was added in the same millisecond. */
const JUST_AFTER_SECONDS = 0.0005;

/** A mission's row, given how many of those that it comes after are not done. */
export function workRowOf(id: string, mission: MissionState, unmet: number): WorkRow {
  const { state, awaits = null, verified_by = null } = standingOfWork(mission, unmet > 0);
  const { task, open_begin, requeued_at } = mission;
  const [whenFree, whenHeldBack] = [false, true].map((isHeldBack) => standingOfWork(mission, isHeldBack).state);
  return {
    id,
    state,
    is_task: task ? 1 : 0,
    project: task?.project ?? "",
    priority: priorityOf(mission) ?? 0,
    queued_at: requeued_at === undefined ? task?.added_at ?? 0 : requeued_at + JUST_AFTER_SECONDS,
    state_when_free: task && whenFree !== whenHeldBack ? whenFree as string : null,
    holder: open_begin?.worker?.uuid ?? null,
    awaits,
    verified_by,
    unmet,
  };
}

/** Most events leave the row as it is, and then cost no query. */
export function movesInIndex(before: MissionState, after: MissionState): boolean {
  return JSON.stringify(workRowOf("", before, 0)) !== JSON.stringify(workRowOf("", after, 0));
}

/** Those of the missions that are not done. One that has no row yet counts too, and tells its followers when it gets one. */
export async function notDoneAmong(tx: Transaction, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const rows = await tx.db.selectFrom("work").select(["id", "state"]).where("id", "in", ids).execute();
  return ids.filter((id) => !rows.some((row) => row.id === id && row.state === "done"));
}

/** Counted in the statement, because two missions that one task comes after may be finished at once. */
async function tellFollowers(tx: Transaction, id: string, change: 1 | -1): Promise<void> {
  const unmet = sql<number>`unmet + ${sql.lit(change)}`;
  const state = sql<string>`case when state_when_free is null then state
    when ${unmet} > 0 then 'waiting' else state_when_free end`;
  await tx.db.updateTable("work").set({ unmet, state })
    .where("id", "in", tx.db.selectFrom("work_order").select("id").where("after_id", "=", id)).execute();
}

async function link(tx: Transaction, id: string, after: string[]): Promise<void> {
  if (after.length === 0) return;
  await tx.db.insertInto("work_order").values(after.map((after_id) => ({ after_id, id }))).execute();
}

async function insertWork(tx: Transaction, id: string, mission: MissionState): Promise<void> {
  const after = mission.task?.after ?? [];
  await tx.db.insertInto("work").values(workRowOf(id, mission, (await notDoneAmong(tx, after)).length)).execute();
  await link(tx, id, after);
}

/** For a task whose `after` has changed. The caller holds the locks of `lockOrder`, so that the count stays true. */
export async function relinkWork(tx: Transaction, { id, state }: { id: string; state: MissionState }): Promise<void> {
  const after = state.task?.after ?? [];
  await tx.db.deleteFrom("work_order").where("id", "=", id).execute();
  await link(tx, id, after);
  await tx.db.updateTable("work").set({ unmet: (await notDoneAmong(tx, after)).length }).where("id", "=", id).execute();
}

async function updateWork(tx: Transaction, id: string, mission: MissionState): Promise<void> {
  const { state, holder, awaits, verified_by, priority, queued_at, state_when_free } = workRowOf(id, mission, 0);
  const heldBack = workRowOf(id, mission, 1).state;
  await tx.db.updateTable("work")
    .set({ state: sql<string>`case when unmet > 0 then ${heldBack} else ${state} end`, holder, awaits, verified_by })
    .set({ priority, queued_at, state_when_free })
    .where("id", "=", id).execute();
}

export async function indexWork(tx: Transaction, { id, state }: { id: string; state: MissionState }): Promise<void> {
  const before = await tx.db.selectFrom("work").select("state").where("id", "=", id).executeTakeFirst();
  await (before ? updateWork : insertWork)(tx, id, state);
  const isDone = standingOfWork(state).state === "done";
  if (isDone !== (before?.state === "done")) await tellFollowers(tx, id, isDone ? -1 : 1);
}
