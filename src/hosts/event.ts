// A host's event and our answer, in terms that are the same for every host.
import type { JsonObject } from "../platform/json.ts";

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
  /** The server's own name, without the host's prefixes. With `isCut`, `tool` may be only the start of the name. */
  mcp?: { server: string; tool: string; isCut?: boolean };
}

export interface Ending {
  outcome: "succeeded" | "failed" | "unknown";
  exitCode?: number;
  /** What the call gave, without the host's wrapping. Absent if it did not finish. */
  output?: string;
  /** The host kept only the start of the output, or only its two ends. */
  outputKept?: "start" | "ends";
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
  /**
   * In place of an `id` that the host does not show. The ending is of the open call that has this `tool` and this
   * `shell.line`, if any, and whose before-event came between these two times, in milliseconds since 1970. It says
   * nothing of an equal call that started at another time, which may well have run.
   */
  startedBetween?: { fromMs: number; toMs: number };
  /** Among a stop's `finishedSince`: the host sends an event after every call that ends as this one did. */
  isOwedEvent?: boolean;
}

/** A host's event in our terms. */
export interface HookEvent {
  moment: HookMoment;
  session: string;
  subagent?: string;
  subagentType?: string;
  model?: string;
  cwd?: string;
  /** At `start`: the session goes on after the host has shortened its conversation. */
  isCompacted?: true;
  /** The turn has been stopped before, and some hook made it go on. */
  stoppedBefore: boolean;
  /** At `prompt`. A notice is the host's own message, such as that something in the background has ended. */
  prompt?: { text: string; isNotice: boolean };
  /** At `stop`: the agent's last message. It is never stored. */
  lastMessage?: string;
  /** At `stop`: the turn ends whatever we answer, so the agent cannot be sent back. */
  isFinal?: boolean;
  /** At `stop`: what is still running, if the host will wake the agent when that ends. */
  background?: { id: string; kind: "subagent" | "shell" }[];
  /**
   * At `stop`, in a host whose events the server may take: the calls that its transcript shows to have finished since
   * then, oldest first. Undefined if there is no transcript.
   */
  finishedSince?(ms: number): EndedCall[] | undefined;
  /** The call that is about to run, at `before_tool`. */
  call?: HostCall;
  /**
   * Oldest first. It may repeat calls of an earlier event, under the same keys. At `before_tool` it has only earlier
   * calls that never ran, or that ended in the background.
   */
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

/**
 * Under this key, an object of a very large event lists those of its members that were shortened. It is a symbol
 * because JSON cannot hold one, so nothing that an agent writes can pass for it.
 */
export const ABRIDGED = Symbol.for("packr.abridged");

/** A field of an event is read whole up to this size, whatever the other fields hold. */
export const FIELD_BYTES = 2 * 1_048_576;
