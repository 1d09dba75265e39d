// What a task call needs to know of its project. That takes reading files, so it is found before the call's transaction.
import type { Verifier } from "../../domain/missions/events.ts";
import type { Proof } from "../../platform/schemas.ts";
import type { Store } from "../../store/store.ts";
import { type Connection, speakerOf } from "../agents/connection.ts";
import { type ChecksToBrief, checksToBrief } from "../checks/briefing_line.ts";
import {
  type ChecksToPass,
  checksToPass,
  declaresChecks,
  projectOfTask,
  sessionOfAgent,
} from "../checks/task_checks.ts";
import { taskCallOf, taskMeant } from "./task_call.ts";

type Context = Connection & { store: Store };
type Request = Proof & { project?: string; mission_id?: string };

export async function defaultReviewer(request: Request, context: Context): Promise<Verifier> {
  const { agent } = await context.store.read((tx) => speakerOf(tx, request, context));
  return declaresChecks(await projectOfTask(context.setup, agent, request.project)) ? "checks" : "self";
}

export async function checksForListing(request: Request, context: Context): Promise<ChecksToBrief> {
  const { setup, store } = context;
  const { agent } = await store.read((tx) => speakerOf(tx, request, context));
  return checksToBrief(setup.root, await projectOfTask(setup, agent, request.project), sessionOfAgent(setup, agent));
}

/** The task that is meant, and what must have passed if its reviewer is the checks. */
export async function checksForFinishing(
  request: Request,
  context: Context,
): Promise<{ mission_id: string; toPass: ChecksToPass }> {
  const { agent, id, state } = await context.store.read(async (tx) => {
    const call = await taskCallOf(tx, request, context);
    return { agent: call.agent, ...await taskMeant(call, request.mission_id) };
  });
  const isWanted = state.task?.reviewer === "checks" && state.open_begin;
  return {
    mission_id: id,
    toPass: isWanted ? await checksToPass(context.setup, agent, state.task?.project) : "It was not started.",
  };
}
