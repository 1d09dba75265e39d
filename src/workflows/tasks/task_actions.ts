// The task tool's actions: what each needs, what it does and what it answers.
import type { Verifier } from "../../domain/missions/events.ts";
import type { MissionStream } from "../../domain/missions/journal.ts";
import { type MissionState, priorityOf } from "../../domain/missions/state.ts";
import { withStanding, type Work } from "../../domain/missions/work_queries.ts";
import { standingOfWork, type WorkState } from "../../domain/missions/work_state.ts";
import { refuseProblems } from "../../platform/refusal.ts";
import type { Proof } from "../../platform/schemas.ts";
import type { Store, Transaction } from "../../store/store.ts";
import { requireArguments } from "../../tools/actions.ts";
import type { HostAbilities } from "../../tools/host_abilities.ts";
import type { Agent } from "../agents/agent_stream.ts";
import { type Connection, speakerOf } from "../agents/connection.ts";
import type { ChecksToPass } from "../checks/task_checks.ts";
import { addTask, type NewTask } from "./add_task.ts";
import { briefingFor } from "./briefing.ts";
import { dropClaim, holdClaim } from "./claim_locks.ts";
import { listTasks } from "./list_tasks.ts";
import { namesOfProject, projectNamed } from "../projects/known_projects.ts";
import { type Delivery, finishTask, noteOnTask, releaseTask, reviewTask } from "./report_on_task.ts";
import { otherWorkAdvice, refuseIfPaused, startNextTask, startTask } from "./start_task.ts";
import { ensureIdentity, idMeant, loadTask, type TaskCall, taskCallOf, taskMeant } from "./task_call.ts";
import { checksForFinishing, checksForListing, defaultReviewer } from "./task_project.ts";
import { startedView, type TaskView, taskView } from "./task_view.ts";

export const TASK_ACTIONS = ["start", "finish", "note", "release", "add", "review", "list"] as const;

export interface TaskRequest extends Proof, Partial<NewTask>, Partial<Delivery> {
  action: typeof TASK_ACTIONS[number];
  take_over?: boolean;
  text?: string;
  accepted?: boolean;
  state?: WorkState;
  cursor?: string;
}

/** A request, with what was found of its project. */
interface Prepared extends TaskRequest {
  defaultReviewer?: Verifier;
  toPass?: ChecksToPass;
}

type TaskContext = Connection & { store: Store; host: HostAbilities };

const NEW_TASK = ["title", "details", "after", "priority", "reviewer", "project"] as const;

/** The words that an action would lose if they were let through unread. */
const ARGUMENTS_OF: Record<TaskRequest["action"], readonly (keyof TaskRequest)[]> = {
  add: NEW_TASK,
  start: NEW_TASK,
  note: ["text"],
  finish: ["summary", "unverified_reason"],
  release: ["text", "after"],
  review: ["text"],
  list: [],
};

function refuseUnread(request: TaskRequest): void {
  const read = ARGUMENTS_OF[request.action];
  const texts = (["details", "text", "summary", "unverified_reason", "priority"] as const).filter((name) =>
    !read.includes(name)
  );
  const problems = texts.filter((name) => request[name] !== undefined)
    .map((path) => ({
      path,
      message: `is not taken by ${request.action}, which takes ${read.join(", ") || "no text"}`,
    }));
  if (problems.length > 0) throw refuseProblems("INVALID_ARGUMENTS", problems);
}

function projectsOf(tx: Transaction, request: TaskRequest, agent: Agent | undefined): Promise<string[] | undefined> {
  return namesOfProject(tx, request.project ?? agent?.state.place?.project);
}

function add(call: TaskCall, request: Prepared): Promise<MissionStream> {
  const { tx, voice, agent } = call;
  // What a person cancelled is not brought back by an agent that asks for it again.
  const isOver = (mission: MissionState): boolean => standingOfWork(mission).state === "done";
  const defaults = { reviewer: request.defaultReviewer ?? "self", project: agent.state.place?.project };
  return addTask(tx, requireArguments(request, "title"), { voice, defaults, isOver });
}

async function start(call: TaskCall, request: Prepared): Promise<Work | undefined> {
  const { title, mission_id, take_over } = request;
  await refuseIfPaused(call);
  if (title === undefined) {
    if (NEW_TASK.some((name) => name !== "project" && request[name] !== undefined)) requireArguments(request, "title");
    if (mission_id === undefined) return await startNextTask(call, await projectsOf(call.tx, request, call.agent));
    return await startTask(call, await loadTask(call.tx, mission_id), take_over);
  }
  const work = await withStanding(call.tx, await add(call, request));
  // A refusal would undo the adding, so a task that cannot be started is answered with its state.
  const mayStart = ["ready", "needs_work", "in_progress"].includes(work.standing.state);
  return mayStart ? await startTask(call, work, take_over) : work;
}

async function act(call: TaskCall, request: Prepared): Promise<Work | undefined> {
  const meant = (): Promise<MissionStream> => taskMeant(call, request.mission_id);
  switch (request.action) {
    case "add":
      return await withStanding(call.tx, await add(call, request));
    case "note": {
      const { text } = requireArguments(request, "text");
      return await noteOnTask(call, await meant(), text);
    }
    case "finish": {
      const delivery = requireArguments(request, "summary");
      return await finishTask(call, await meant(), delivery, request.toPass as ChecksToPass);
    }
    case "release":
      return await releaseTask(call, await idMeant(call, request.mission_id), request.text, request.after);
    case "review": {
      const { accepted, text } = requireArguments(request, "mission_id", "accepted", "text");
      return await reviewTask(call, await meant(), accepted, text);
    }
    default:
      return await start(call, request);
  }
}

async function nothingReady(call: TaskCall, request: TaskRequest): Promise<object> {
  const instead = await otherWorkAdvice(call, await projectsOf(call.tx, request, call.agent));
  return { mission_id: null, next_action: `No task is ready. ${instead}` };
}

/** A request may have found a task that exists, where the caller meant a new one. */
function answerTo(request: TaskRequest, { state }: Work, view: TaskView): TaskView {
  if (request.action === "start" && view.state === "done") {
    const advice = "Nothing was started, because this task was finished earlier. To do it anew, leave out mission_id.";
    return { ...view, next_action: advice };
  }
  const priority = priorityOf(state);
  if (request.priority === undefined || request.priority === priority) return view;
  const notice = `It was there already, and keeps its priority of ${priority}, which only a person can change.`;
  return { ...view, next_action: `${notice} ${view.next_action}` };
}

async function prepared(request: TaskRequest, context: TaskContext): Promise<Prepared> {
  if (request.action === "finish") {
    return { ...request, ...await checksForFinishing(requireArguments(request, "summary"), context) };
  }
  const needsDefault = request.title !== undefined && request.reviewer === undefined;
  return needsDefault ? { ...request, defaultReviewer: await defaultReviewer(request, context) } : request;
}

async function list(request: TaskRequest, context: TaskContext): Promise<object> {
  const checks = await checksForListing(request, context);
  return await context.store.read(async (tx) => {
    const { agent } = await speakerOf(tx, request, context);
    const projects = await projectsOf(tx, request, agent);
    const briefing = await briefingFor(tx, { agent, projects, setup: context.setup, checks });
    return { briefing, ...await listTasks(tx, { ...request, projects }) };
  });
}

/** After the commit, because a transaction may be run again or undone. */
function updateClaimLocks({ id: mission_id, state }: Work, uuid: string, { setup: { root }, host }: TaskContext): void {
  const { open_begin, last_attempt } = state;
  if (last_attempt) dropClaim({ root, mission_id, begin_id: last_attempt.id });
  const isHolder = open_begin?.worker?.uuid === uuid;
  if (isHolder && host.staysConnected) holdClaim({ root, mission_id, begin_id: open_begin.id });
}

export async function runTaskAction(sent: TaskRequest, context: TaskContext): Promise<object> {
  refuseUnread(sent);
  const named = { ...sent, project: sent.project && projectNamed(sent.project) };
  if (named.action === "list") return await list(named, context);
  const client_session_id = await ensureIdentity(context.store, named, context);
  const request = await prepared(named, context);
  const { work, uuid, answer } = await context.store.write(async (tx) => {
    const call = await taskCallOf(tx, request, context);
    // Each `call` command is a new connection, so a worker who only left its proof out would pass for another agent.
    const isOneOff = client_session_id !== undefined && !context.host.staysConnected && request.action === "review";
    const work = await act(isOneOff ? { ...call, voice: { ties: call.voice.ties } } : call, request);
    const uuid = call.agent.id;
    if (!work) return { uuid, answer: await nothingReady(call, request) };
    const isStarted = request.action === "start" && work.standing.state === "in_progress";
    const answer = isStarted ? await startedView(call, work) : await taskView(call, work, request.action === "review");
    return { work, uuid, answer: answerTo(request, work, answer) };
  });
  if (work) updateClaimLocks(work, uuid, context);
  return { ...answer, client_session_id };
}
