// What a task call needs to know of its project. That takes reading files, so it is found before the call's transaction.
import { Deadline } from "../../platform/clock.ts";
import { runsTests } from "../../domain/checks/lines.ts";
import type { DeliveredCheck, Verifier } from "../../domain/missions/events.ts";
import type { Proof } from "../../platform/schemas.ts";
import type { Store, Transaction } from "../../store/store.ts";
import { type Connection, speakerOf } from "../agents/connection.ts";
import { type ChecksToBrief, checksToBrief } from "../checks/briefing_line.ts";
import { ProjectFiles } from "../checks/project_files.ts";
import { statusesOf } from "../checks/statuses.ts";
import {
  type ChecksToPass,
  checksToPass,
  declaresChecks,
  projectOfTask,
  SCAN_IN_CALL_MS,
  sessionOfAgent,
} from "../checks/task_checks.ts";
import { folderOfProject, namesOfProject } from "../projects/known_projects.ts";
import { type TaskCall, taskCallOf, taskMeant } from "./task_call.ts";

type Context = Connection & { store: Store };
type Request = Proof & { project?: string; mission_id?: string };

export async function defaultReviewer(request: Request, context: Context): Promise<Verifier> {
  const { agent } = await context.store.read((tx) => speakerOf(tx, request, context));
  return declaresChecks(await projectOfTask(context.setup, agent, request.project)) ? "checks" : "self";
}

export async function checksForListing(request: Request, context: Context): Promise<ChecksToBrief> {
  const { setup, store } = context;
  const { agent } = await store.read((tx) => speakerOf(tx, request, context));
  const project = await projectOfTask(setup, agent, request.project);
  return checksToBrief(
    new ProjectFiles(setup.root, new Deadline(SCAN_IN_CALL_MS)),
    project,
    await sessionOfAgent(setup, agent),
  );
}

/** A task that followed its project is judged on the files where its worker is, and never on another clone's. */
async function whereDone({ tx, agent }: TaskCall, project: string | undefined): Promise<string | undefined> {
  if (project === undefined) return undefined;
  const own = agent.state.place?.project;
  if ((await namesOfProject(tx, own))?.includes(project)) return own;
  return await folderOfProject(tx, project) ?? project;
}

/** The task that is meant, and the files that it is delivered with. */
export async function checksForFinishing(
  request: Request,
  context: Context,
): Promise<{ mission_id: string; toPass: ChecksToPass }> {
  const { agent, id, state, project } = await context.store.read(async (tx) => {
    const call = await taskCallOf(tx, request, context);
    const stream = await taskMeant(call, request.mission_id);
    return { agent: call.agent, ...stream, project: await whereDone(call, stream.state.task?.project) };
  });
  if (!state.open_begin) return { mission_id: id, toPass: "It was not started." };
  try {
    return { mission_id: id, toPass: await checksToPass(context.setup, agent, project) };
  } catch (error) {
    // For any other reviewer the checks only inform, so files that cannot be read must not stop the delivery.
    if (state.task?.reviewer === "checks") throw error;
    return { mission_id: id, toPass: "The project's files could not be read." };
  }
}

/** Undefined if the project declares no checks, or its rules cannot be read. */
export async function checkStatesOf(tx: Transaction, toPass: ChecksToPass): Promise<DeliveredCheck[] | undefined> {
  if (typeof toPass === "string") return undefined;
  const states: DeliveredCheck[] = [];
  for (const subject of toPass) {
    const project = toPass.length > 1 ? subject.project.root : undefined;
    // Nobody asked for an inferred linter, so it says nothing that one was not run.
    const { checks, inferred } = subject.project.rules;
    const asked = checks.filter((check) => !inferred || runsTests(subject.project, check));
    for (const [place, status] of (await statusesOf(tx, subject, asked)).entries()) {
      const { name, state, command, counts, changed_tests, run } = status;
      const weakened = status.weakened.length > 0 ? status.weakened : undefined;
      const files = {
        files_digest: subject.scan.tree?.digest(asked[place]?.files).digest,
        folder: subject.project.root,
      };
      states.push({ name, state, command, counts, changed_tests, weakened, run: run?.id, project, ...files });
    }
  }
  return states;
}
