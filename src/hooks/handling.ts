import type { HookContext } from "./context.ts";
import type { Answer, HookEvent, HookMoment } from "./events.ts";
import { isRelevant } from "./relevance.ts";

type Handler = (event: HookEvent, context: HookContext) => Promise<Answer>;

/** Lazy, because each run of the hook needs only one. */
const HANDLERS: Record<HookMoment, () => Promise<Handler>> = {
  start: async () => (await import("./session_start.ts")).sessionStart,
  before_tool: async () => (await import("./before_tool.ts")).beforeTool,
  after_tool: async () => (await import("./after_tool.ts")).afterTool,
  stop: async () => (await import("./stop.ts")).stop,
  end: async () => (await import("./session_end.ts")).sessionEnd,
};

export async function handle(event: HookEvent, context: HookContext): Promise<Answer> {
  if (!isRelevant(event, context.enforce)) return {};
  const handler = await HANDLERS[event.moment]();
  return await handler(event, context);
}
