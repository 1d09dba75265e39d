import { PRIORITIES } from "../../domain/missions/limits.ts";
import { priorityOf, titleOf } from "../../domain/missions/state.ts";
import { findPlaces, loadWork, type Work, type WorkPlace } from "../../domain/missions/work_queries.ts";
import { WORK_STATES, type WorkState } from "../../domain/missions/work_state.ts";
import type { JsonObject } from "../../platform/json.ts";
import { refuseProblems } from "../../platform/refusal.ts";
import { clip } from "../../platform/text.ts";
import type { Transaction } from "../../store/store.ts";
import { fitting } from "../../tools/paging.ts";

const PAGE_TASKS = 50;
const LISTED_TITLE_CHARS = 120;

interface Position extends WorkPlace {
  state: WorkState;
}

function positionIn(cursor: string): Position {
  const [, name, priority = PRIORITIES.usual, time, id] = /^([a-z_]+):(?:p(\d):)?(\d+(?:\.\d+)?):(.+)$/s.exec(cursor) ??
    [];
  const state = WORK_STATES.find((known) => known === name);
  if (state && id) return { state, priority: Number(priority), queued_at: Number(time), id };
  throw refuseProblems("INVALID_ARGUMENTS", [{ path: "cursor", message: "is not a next_cursor of this listing" }]);
}

function entryOf({ id, state, standing }: Work): JsonObject {
  const title = clip(titleOf(state), LISTED_TITLE_CHARS);
  return {
    mission_id: id,
    state: standing.state,
    title,
    priority: priorityOf(state),
    verified_by: standing.verified_by,
  };
}

/** One page of tasks: what is under way first and what is over last, and within each state in the order of the queue. */
export async function listTasks(
  tx: Transaction,
  { state: wanted, projects, cursor }: { state?: WorkState; projects?: string[]; cursor?: string },
): Promise<{ tasks: JsonObject[]; next_cursor?: string }> {
  const from = cursor === undefined ? undefined : positionIn(cursor);
  const found: Position[] = [];
  for (const state of wanted ? [wanted] : WORK_STATES.slice(from ? WORK_STATES.indexOf(from.state) : 0)) {
    // One more than a page shows whether another follows.
    const room = PAGE_TASKS + 1 - found.length;
    if (room === 0) break;
    const after = state === from?.state ? from : undefined;
    const places = await findPlaces(tx, { state, tasksOnly: true, projects }, room, after);
    found.push(...places.map((place) => ({ ...place, state })));
  }
  const tasks = fitting((await loadWork(tx, found.slice(0, PAGE_TASKS))).map(entryOf));
  const last = tasks.length < found.length ? found[tasks.length - 1] : undefined;
  return { tasks, next_cursor: last && `${last.state}:p${last.priority}:${last.queued_at}:${last.id}` };
}
