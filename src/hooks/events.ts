import { isObject, type JsonObject, storableText } from "../platform/json.ts";
import { Refusal } from "../platform/refusal.ts";
import { clip } from "../platform/text.ts";

export type HookMoment = "start" | "before_tool" | "after_tool" | "stop" | "end";

/** A host's event in our terms. The call and result are only ever hashed. */
export interface HookEvent {
  moment: HookMoment;
  session: string;
  subagent?: string;
  subagentType?: string;
  model?: string;
  /** The turn has been stopped before, and some hook made it go on. */
  stoppedBefore: boolean;
  tool: { name: string; ours: boolean; acts: boolean; ok: boolean; call: unknown; result: unknown };
}

export interface Answer {
  /** For the model. */
  context?: string;
  /** For the person. */
  message?: string;
  denial?: string;
}

export interface Translator {
  /** The events to subscribe to, by the host's names. */
  moments: Record<string, HookMoment>;
  /** The host's own tools that edit files or run commands. */
  acting: string[];
  outcome(input: JsonObject): { ok: boolean; result: unknown };
  denial(reason: string): JsonObject;
}

const MAX_NAME_CHARS = 128;

function nameIn(value: unknown): string | undefined {
  if (typeof value !== "string" || value === "") return undefined;
  return clip(storableText(value).replace(/\p{Cc}/gu, " "), MAX_NAME_CHARS);
}

/** Undefined for an event that is none of our business. */
export function readEvent(input: unknown, host: Translator): HookEvent | undefined {
  const session = isObject(input) ? nameIn(input.session_id) : undefined;
  if (!isObject(input) || !session || typeof input.hook_event_name !== "string") {
    throw new Refusal("INVALID_ARGUMENTS", "A hook event is a JSON object with hook_event_name and session_id");
  }
  if (!Object.hasOwn(host.moments, input.hook_event_name)) return undefined;
  const name = nameIn(input.tool_name) ?? "unknown";
  const acts = host.acting.includes(name);
  // Models word a command's description afresh each time, which would hide a repeat.
  const call = acts && isObject(input.tool_input) ? { ...input.tool_input, description: undefined } : input.tool_input;
  return {
    moment: host.moments[input.hook_event_name] as HookMoment,
    session,
    subagent: nameIn(input.agent_id),
    subagentType: nameIn(input.agent_type),
    model: nameIn(input.model),
    stoppedBefore: input.stop_hook_active === true,
    tool: { name, ours: /^mcp_.*packr/.test(name), acts, call, ...host.outcome(input) },
  };
}

/** A stop is never blocked, so no hook of ours can make a turn go on for ever. */
export function writeAnswer(
  { context, message, denial }: Answer,
  hookEventName: unknown,
  host: Translator,
): JsonObject {
  if (denial) return host.denial(denial);
  return { systemMessage: message, hookSpecificOutput: context && { hookEventName, additionalContext: context } };
}
