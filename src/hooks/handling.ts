import { projectsAround } from "../workflows/projects/session_projects.ts";
import type { HookContext } from "./context.ts";
import type { Answer, HookEvent, HookMoment } from "../hosts/event.ts";
import { filesOfSession, foldersOfStartingCall } from "./project_lines.ts";
import { isRelevant, mayBearOnRules, mayChangeFolder, mayRunCheck } from "./relevance.ts";

type Handler = (event: HookEvent, context: HookContext) => Promise<Answer>;

/** Lazy, because each run of the hook needs only one. */
const HANDLERS: Record<HookMoment, () => Promise<Handler>> = {
  start: async () => (await import("./session_start.ts")).sessionStart,
  prompt: async () => (await import("./prompt.ts")).prompt,
  before_tool: async () => (await import("./before_tool.ts")).beforeTool,
  after_tool: async () => (await import("./after_tool.ts")).afterTool,
  stop: async () => (await import("./stop.ts")).stop,
  end: async () => (await import("./session_end.ts")).sessionEnd,
};

async function answerOfMoment(event: HookEvent, context: HookContext): Promise<Answer> {
  if (!isRelevant(event, context.enforce)) return {};
  const handler = await HANDLERS[event.moment]();
  return await handler(event, context);
}

export async function handle(event: HookEvent, context: HookContext): Promise<Answer> {
  const answer = await answerOfMoment(event, context);
  const { call, cwd } = event;
  if (!call || !mayBearOnRules(call) || answer.denial) return answer;
  const { shell } = call;
  const session = filesOfSession(event, context);
  const around = await projectsAround(session, await foldersOfStartingCall(shell, cwd));
  if (shell && mayChangeFolder(shell)) {
    (await import("../workflows/checks/turns.ts")).noteEntering(session, around.projects);
  }
  const withChecks = around.projects.filter(({ rules }) => shell && mayRunCheck(shell, rules));
  if (withChecks.length > 0) await (await import("./check_runs.ts")).noteCheckStart(session, call, withChecks);
  if (around.broken.length === 0 && around.projects.every(({ rules }) => rules.once.length === 0)) return answer;
  // It comes last, so that nothing can fail between a reservation and the answer.
  return await (await import("./once_before.ts")).guardCall(event, context, session, around) ?? answer;
}
