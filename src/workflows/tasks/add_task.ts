import type { Task, Verifier, Voice } from "../../domain/missions/events.ts";
import { appendToMission, type MissionStream, missionStreams } from "../../domain/missions/journal.ts";
import { detailsOf, type MissionState, titleOf } from "../../domain/missions/state.ts";
import { idsForTask, missionOfTask } from "../../domain/missions/task_definition.ts";
import { canonicalJson } from "../../platform/digest.ts";
import { Refusal, refuseProblems } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { loadStream } from "../../store/streams.ts";

export interface NewTask {
  title: string;
  details?: string;
  mission_id?: string;
  after?: string[];
  reviewer?: Verifier;
  project?: string;
}

export interface Adding {
  voice: Voice;
  defaults: Pick<Task, "reviewer" | "project">;
  /** Whether a task like this one is over, so that asking for it again means a new one. */
  isBygone(mission: MissionState): boolean;
}

function distinct(ids: string[]): string[] {
  return [...new Set(ids)].sort();
}

/** Whatever a request leaves out may be as the task has it. So starting a person's task by its title keeps its reviewer. */
function isSameTask(mission: MissionState, request: NewTask, { defaults }: Adding): boolean {
  const { task } = mission;
  if (!task) return false;
  const { title, details, after, reviewer, project } = request;
  const isItsProject = project === undefined
    ? [undefined, defaults.project].includes(task.project) || defaults.project === undefined
    : project === task.project;
  return [mission.mission.objective, titleOf(mission)].includes(title) &&
    [undefined, task.details, detailsOf(mission)].includes(details) &&
    (after === undefined || canonicalJson(distinct(after)) === canonicalJson(task.after)) &&
    [undefined, task.reviewer].includes(reviewer) && isItsProject;
}

/**
 * Each is locked, so that it cannot be finished unseen while this task is added. A task comes only after those that
 * exist already, so the one cycle that could arise is a task that comes after itself.
 */
async function requireEarlier(tx: Transaction, id: string, after: string[]): Promise<void> {
  for (const earlier of after) {
    if (earlier === id) {
      throw refuseProblems("INVALID_ARGUMENTS", [{ path: "after", message: "a task cannot come after itself" }]);
    }
    if (await loadStream(tx, missionStreams, earlier)) continue;
    throw new Refusal("MISSION_NOT_FOUND", `after: there is no mission "${earlier}"`, {
      next_action: "Add that task first, and use the ID that it is given. Nothing was changed.",
    });
  }
}

async function store(tx: Transaction, id: string, request: NewTask, adding: Adding): Promise<MissionStream> {
  const { voice, defaults } = adding;
  const { title, details, reviewer = defaults.reviewer, project = defaults.project } = request;
  const after = distinct(request.after ?? []);
  await requireEarlier(tx, id, after);
  const task = { actor: voice.actor, by: voice.by, added_at: await tx.now(), details, after, reviewer, project };
  return await appendToMission(tx, id, [{ kind: "create", mission: missionOfTask(title), task }]);
}

/** Adds a task, or finds the same one. Either way it is locked. */
export async function addTask(tx: Transaction, request: NewTask, adding: Adding): Promise<MissionStream> {
  const { title, details, mission_id } = request;
  for (const id of mission_id === undefined ? idsForTask(title, details) : [mission_id]) {
    const existing = await loadStream(tx, missionStreams, id);
    if (!existing) return await store(tx, id, request, adding);
    const isWanted = mission_id !== undefined || !adding.isBygone(existing.state);
    if (isWanted && isSameTask(existing.state, request, adding)) return existing;
  }
  throw new Refusal("MISSION_ID_CONFLICT", `"${mission_id}" exists with another definition`, {
    next_action: "Give another ID, or none. To work on the existing one, give its ID and nothing else.",
  });
}
