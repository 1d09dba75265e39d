import type { Task, Verifier, Voice } from "../../domain/missions/events.ts";
import { appendToMission, type MissionStream, missionStreams } from "../../domain/missions/journal.ts";
import { detailsOf, type MissionState, titleOf } from "../../domain/missions/state.ts";
import { idsForTask, missionOfTask } from "../../domain/missions/task_definition.ts";
import { distinctIds, requireEarlier } from "../../domain/missions/work_order.ts";
import { canonicalJson } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { loadStream } from "../../store/streams.ts";
import { nameOfProject, namesOfProject } from "../projects/known_projects.ts";

export interface NewTask {
  title: string;
  details?: string;
  mission_id?: string;
  after?: string[];
  priority?: number;
  reviewer?: Verifier;
  project?: string;
}

export interface Adding {
  voice: Voice;
  defaults: Pick<Task, "reviewer" | "project">;
  /** Whether a task like this one is over, so that asking for it again means a new one. */
  isOver(mission: MissionState): boolean;
}

/**
 * Whatever a request leaves out may be as the task has it. So starting a person's task by its title keeps its reviewer.
 * Another priority does not make it other work.
 */
function isSameTask(mission: MissionState, request: NewTask, projects: string[] | undefined): boolean {
  const { task } = mission;
  if (!task) return false;
  const { title, details, after, reviewer, project } = request;
  const isItsProject = task.project === undefined ? project === undefined : projects?.includes(task.project) ?? true;
  const isItsOrder = after === undefined ||
    [task.after, mission.first_after].some((ids) => ids && canonicalJson(ids) === canonicalJson(distinctIds(after)));
  return [mission.mission.objective, titleOf(mission)].includes(title) &&
    [undefined, task.details, detailsOf(mission)].includes(details) &&
    [undefined, task.reviewer].includes(reviewer) && isItsOrder && isItsProject;
}

async function store(tx: Transaction, id: string, request: NewTask, adding: Adding): Promise<MissionStream> {
  const { voice, defaults } = adding;
  const { title, details, priority, reviewer = defaults.reviewer } = request;
  const project = await nameOfProject(tx, request.project ?? defaults.project);
  const after = distinctIds(request.after ?? []);
  await requireEarlier(tx, id, after);
  const { actor, by } = voice;
  const task = { actor, by, added_at: await tx.now(), details, after, priority, reviewer, project };
  return await appendToMission(tx, id, [{ kind: "create", mission: missionOfTask(title), task }]);
}

/** Adds a task, or finds the same one. Either way it is locked. */
export async function addTask(tx: Transaction, request: NewTask, adding: Adding): Promise<MissionStream> {
  const { title, details, mission_id } = request;
  for (const id of mission_id === undefined ? idsForTask(title, details) : [mission_id]) {
    const existing = await loadStream(tx, missionStreams, id);
    if (!existing) return await store(tx, id, request, adding);
    const isWanted = mission_id !== undefined || !adding.isOver(existing.state);
    if (!isWanted) continue;
    const projects = await namesOfProject(tx, request.project ?? adding.defaults.project);
    if (isSameTask(existing.state, request, projects)) return existing;
  }
  throw new Refusal("MISSION_ID_CONFLICT", `"${mission_id}" exists with another definition`, {
    next_action: "Give another ID, or none. To work on the existing one, give its ID and nothing else.",
  });
}
