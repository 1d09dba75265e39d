// Finds missions and tasks through the index of work. Each query reads only the rows that it gives.
import { sql } from "kysely";
import type { Transaction } from "../../store/store.ts";
import { loadStreams } from "../../store/streams.ts";
import { type MissionStream, missionStreams } from "./journal.ts";
import { notDoneAmong, type WorkRow } from "./work_index.ts";
import { type Standing, standingOfWork, WORK_STATES, type WorkState } from "./work_state.ts";

/** A mission or a task, with where it stands. */
export interface Work extends MissionStream {
  standing: Standing;
}

export type WorkFilter =
  | {
    state: WorkState;
    tasksOnly?: boolean;
    /** The projects to look in. Work with no project is always found, and without this all work is. */
    projects?: string[];
  }
  | { awaits: NonNullable<Standing["awaits"]>; projects?: string[] }
  | { holder: string; tasksOnly?: boolean };

/** A place in the queue. */
export type WorkPlace = Pick<WorkRow, "priority" | "queued_at" | "id">;

type Conditions = Partial<Pick<WorkRow, "state" | "is_task" | "holder" | "awaits">>;
type Range = Conditions & { projects?: string[] };

/** A project with more names than this, such as one with many clones, has them looked up together. */
const MOST_PROJECT_RANGES = 20;

function projectRanges(projects: string[] | undefined): Range[] {
  if (!projects) return [{}];
  const names = [...new Set(["", ...projects])];
  return names.length > MOST_PROJECT_RANGES ? [{ projects: names }] : names.map((name) => ({ projects: [name] }));
}

/** Each set of conditions is one range of an index. One query for them all would sort everything that matches. */
function rangesOf(filter: WorkFilter): Range[] {
  if ("holder" in filter) return [filter.tasksOnly ? { holder: filter.holder, is_task: 1 } : { holder: filter.holder }];
  const places = projectRanges(filter.projects);
  if ("awaits" in filter) return places.map((place) => ({ awaits: filter.awaits, ...place }));
  const { state, tasksOnly } = filter;
  const tasks = places.map((place): Range => ({ state, is_task: 1, ...place }));
  return tasksOnly ? tasks : [{ state, is_task: 0 }, ...tasks];
}

/** By priority, and then the longest in the queue first. Missions that are no tasks come before the tasks. */
export async function findPlaces(
  tx: Transaction,
  filter: WorkFilter,
  limit: number,
  after?: WorkPlace,
): Promise<WorkPlace[]> {
  const order = sql`priority, queued_at, id`;
  const ranges = rangesOf(filter).map(({ projects, ...conditions }) => {
    let range = tx.db.selectFrom("work").select(["priority", "queued_at", "id"]).where(({ and }) => and(conditions));
    if (projects) range = range.where("project", "in", projects);
    if (after) range = range.where(sql<boolean>`(${order}) > (${after.priority}, ${after.queued_at}, ${after.id})`);
    return sql`select * from ${range.orderBy(order).limit(limit)} as found`;
  });
  const merged = sql<WorkPlace>`${sql.join(ranges, sql` union all `)} order by ${order} limit ${limit}`;
  return (await merged.execute(tx.db)).rows;
}

export async function isHeldBack(tx: Transaction, { state }: MissionStream): Promise<boolean> {
  return (await notDoneAmong(tx, state.task?.after ?? [])).length > 0;
}

export async function withStanding(tx: Transaction, stream: MissionStream): Promise<Work> {
  return { ...stream, standing: standingOfWork(stream.state, await isHeldBack(tx, stream)) };
}

/** For reading only: it takes no lock. */
export async function loadWork(tx: Transaction, places: Pick<WorkPlace, "id">[]): Promise<Work[]> {
  const ids = places.map(({ id }) => id);
  if (ids.length === 0) return [];
  const rows = await tx.db.selectFrom("work").select(["id", "unmet"]).where("id", "in", ids).execute();
  const heldBack = new Set(rows.filter(({ unmet }) => unmet > 0).map(({ id }) => id));
  const streams = await loadStreams(tx, missionStreams, ids);
  return streams.map((stream) => ({ ...stream, standing: standingOfWork(stream.state, heldBack.has(stream.id)) }));
}

export async function findWork(tx: Transaction, filter: WorkFilter, limit: number): Promise<Work[]> {
  return await loadWork(tx, await findPlaces(tx, filter, limit));
}

const PAGE_ROWS = 100;

export async function* pagesOfWork(tx: Transaction, filter: WorkFilter): AsyncGenerator<Work[]> {
  let places: WorkPlace[] = [];
  do {
    places = await findPlaces(tx, filter, PAGE_ROWS, places.at(-1));
    yield await loadWork(tx, places);
  } while (places.length === PAGE_ROWS);
}

export async function* eachWork(tx: Transaction, filter: WorkFilter): AsyncGenerator<Work> {
  for await (const page of pagesOfWork(tx, filter)) yield* page;
}

/** In ID order. */
export async function listWork(tx: Transaction, afterId: string, limit: number, state?: WorkState): Promise<Work[]> {
  const following = tx.db.selectFrom("work").select("id").where("id", ">", afterId).orderBy("id").limit(limit);
  return await loadWork(tx, await (state ? following.where("state", "=", state) : following).execute());
}

export async function countWork(
  tx: Transaction,
  conditions: Conditions | Pick<WorkRow, "verified_by">,
): Promise<number> {
  const { count } = await tx.db.selectFrom("work").select(({ fn }) => fn.countAll().as("count"))
    .where(({ and }) => and(conditions)).executeTakeFirstOrThrow();
  return Number(count);
}

export async function countByState(tx: Transaction): Promise<Record<WorkState, number>> {
  const counts = {} as Record<WorkState, number>;
  for (const state of WORK_STATES) counts[state] = await countWork(tx, { state });
  return counts;
}

/** The tasks that come after a mission. */
export async function followersOf(tx: Transaction, id: string, limit: number): Promise<string[]> {
  const rows = await tx.db.selectFrom("work_order").select("id").where("after_id", "=", id).limit(limit).execute();
  return rows.map((row) => row.id);
}

export async function cancelledAmong(tx: Transaction, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const rows = await tx.db.selectFrom("work").select(["id", "state"]).where("id", "in", ids).orderBy("id").execute();
  return rows.filter(({ state }) => state === "cancelled").map(({ id }) => id);
}

/** The tasks that wait for something that was cancelled, in ID order. */
export async function strandedTasks(tx: Transaction): Promise<string[]> {
  const rows = await tx.db.selectFrom("work as earlier")
    .innerJoin("work_order", "work_order.after_id", "earlier.id").innerJoin("work", "work.id", "work_order.id")
    .where("earlier.state", "=", "cancelled").where("work.state", "=", "waiting")
    .select("work.id").distinct().orderBy("work.id").execute();
  return rows.map(({ id }) => id);
}

const OPEN_STATES = ["in_progress", "needs_work", "in_review", "ready", "waiting"] as const;

/** Each project that has a task which is not over. It reads an entry of the index for each such task. */
export async function projectsWithOpenTasks(tx: Transaction): Promise<string[]> {
  const rows = await tx.db.selectFrom("work").select("project").distinct()
    .where("state", "in", OPEN_STATES).where("is_task", "=", 1).where("project", "!=", "").execute();
  return rows.map(({ project }) => project).sort();
}

/** Of this one project, without the tasks that have none. */
export async function openTasksIn(tx: Transaction, project: string, limit: number): Promise<string[]> {
  const rows = await tx.db.selectFrom("work").select("id")
    .where("state", "in", OPEN_STATES).where("is_task", "=", 1).where("project", "=", project).limit(limit).execute();
  return rows.map(({ id }) => id);
}
