import { isObject, type JsonObject, storableText } from "../platform/json.ts";
import { Refusal } from "../platform/refusal.ts";
import { clip } from "../platform/text.ts";

export type HookMoment = "start" | "prompt" | "before_tool" | "after_tool" | "stop" | "end";

/** `read` changes no file of the project. `shell` is whatever can run a command. */
export type CallKind = "shell" | "edit" | "read" | "mcp" | "other";

export interface ShellLine {
  line: string;
  /** Where the line started, if the host shows it. */
  folder: string | undefined;
  /** The host may start it elsewhere, and says so only afterwards. */
  isFolderGuessed?: true;
  dialect: "bash" | "powershell";
}

export interface HostCall {
  /** The host's ID for the call, if it has one. */
  id?: string;
  tool: string;
  kind: CallKind;
  /** Without what differs between equal calls, such as the model's description. */
  input: unknown;
  /** Absent from a `shell` call that has no line of its own, such as input for a running command. */
  shell?: ShellLine;
  /** It has no `shell` because its line was too long to read whole, so it may run anything. */
  hasUnreadLine?: true;
  /** The files that an `edit` call names, absolute or from the session's folder. */
  paths?: string[];
  /** The server's own name, without the host's prefixes. */
  mcp?: { server: string; tool: string };
}

export interface Ending {
  outcome: "succeeded" | "failed" | "unknown";
  exitCode?: number;
  /** What the call gave, without the host's wrapping. Absent if it did not finish. */
  output?: string;
  /** The host shows that it was stopped before it started: by a hook, a rule, the person or bad arguments. */
  neverRan?: true;
  /** It went on in the background. */
  stillRunning?: true;
  /** With `stillRunning`: the host will tell how it ends, with the same `id` and another `key`. */
  endWillShow?: true;
  /** With `stillRunning`: the name under which a stop lists it, in `background`. */
  backgroundId?: string;
}

export interface EndedCall extends HostCall, Ending {
  /** Equal when one ending is reported twice, and otherwise different. The first report holds: a later one may be wrong. */
  key: string;
  /**
   * It is reported some time after it ended, so files may have changed since. Such a report may give only the call's
   * `id` and its ending, with no line.
   */
  late?: true;
}

/** A host's event in our terms. */
export interface HookEvent {
  moment: HookMoment;
  session: string;
  subagent?: string;
  subagentType?: string;
  model?: string;
  cwd?: string;
  /** The turn has been stopped before, and some hook made it go on. */
  stoppedBefore: boolean;
  /** At `prompt`. A notice is the host's own message, such as that something in the background has ended. */
  prompt?: { text: string; isNotice: boolean };
  /** At `stop`: what is still running, if the host will wake the agent when that ends. */
  background?: { id: string; kind: "subagent" | "shell" }[];
  /** The call that is about to run, at `before_tool`. */
  call?: HostCall;
  /** Oldest first. It may repeat calls of an earlier event, under the same keys. */
  ended: EndedCall[];
}

export interface Answer {
  /** For the model. */
  context?: string;
  /** For the person. */
  message?: string;
  denial?: string;
  /** At a stop: why the turn has to go on. */
  sendBack?: string;
  /** For the MCP call that is about to run. They are added to those that the model gave. */
  addedArguments?: JsonObject;
}

export interface Translator {
  /** The events to subscribe to, by the host's names. */
  moments: Record<string, HookMoment>;
  /** For those events that we need only for some tools. Each must match every call that `handle` would act on. */
  matchers(enforce: boolean): Record<string, string>;
  startingCall(input: JsonObject): HostCall;
  endedCalls(input: JsonObject, moment: HookMoment): EndedCall[];
  denial(reason: string): JsonObject;
  /** The fields of `hookSpecificOutput` that give a call these arguments and decide nothing about its permission. */
  withArguments?(allArguments: JsonObject): JsonObject;
}

/** How every blocked stop is explained. */
export const SENDING_BACK = "packr: files changed in this turn, and the project's checks have not passed on them.";

/** Stands for what was left out of a very large event. */
export const ABRIDGED = "[packr left out the value with the digest]";

const MAX_NAME_CHARS = 128;

export function textIn(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function objectIn(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** A name or ID that is safe to store and to show. */
export function nameIn(value: unknown): string | undefined {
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
  const moment = host.moments[input.hook_event_name] as HookMoment;
  return {
    moment,
    session,
    subagent: nameIn(input.agent_id),
    subagentType: nameIn(input.agent_type),
    model: nameIn(input.model),
    cwd: textIn(input.cwd),
    stoppedBefore: input.stop_hook_active === true,
    prompt: moment === "prompt" ? { text: textIn(input.prompt) ?? "", isNotice: false } : undefined,
    call: moment === "before_tool" ? host.startingCall(input) : undefined,
    ended: host.endedCalls(input, moment),
  };
}

/** `input` is the event that is answered. */
export function writeAnswer(answer: Answer, input: JsonObject, host: Translator): JsonObject {
  const { context, message, denial, sendBack, addedArguments } = answer;
  if (denial) return host.denial(denial);
  if (sendBack) return { decision: "block", reason: sendBack, systemMessage: message };
  const rewrite = addedArguments && host.withArguments?.({ ...objectIn(input.tool_input), ...addedArguments });
  if (!context && !rewrite) return { systemMessage: message };
  const hookSpecificOutput = { hookEventName: input.hook_event_name, additionalContext: context, ...rewrite };
  return { systemMessage: message, hookSpecificOutput };
}
