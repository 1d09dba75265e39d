// Reads the end of Copilot CLI's transcript, which has what its events lack: a call's ID, a refusal, the last message.
import { join } from "node:path";
import { type JsonObject, parseJson, stringOf } from "../../platform/json.ts";
import { objectIn, RECENT_BYTES, tailOf, textIn } from "../claude_format.ts";

/** It must reach back to the start of a command that has run in the background. */
const TAIL_BYTES = 8 * 1_048_576;

/** The host writes about a tenth of a second late. */
const WRITTEN_WITHIN_MS = 2000;
const POLL_MS = 20;

export interface Entry {
  type: string;
  data: JsonObject;
  atMs: number;
  /** Absent for the main agent. */
  subagent?: string;
}

/** A call, with what the transcript has of it so far. */
export interface LoggedCall {
  id: string;
  start: Entry;
  end?: Entry;
}

/** A subagent's events give its own ID as the session's. */
export function sessionOf(event: JsonObject): string | undefined {
  return textIn(event.parent_agent_id ?? event.session_id);
}

/** Only a stop names it. */
function pathOf(event: JsonObject): string | undefined {
  if (event.transcript_path !== undefined) return textIn(event.transcript_path);
  const home = Deno.env.get(Deno.build.os === "windows" ? "USERPROFILE" : "HOME");
  const folder = Deno.env.get("COPILOT_HOME") || (home && join(home, ".copilot"));
  const session = sessionOf(event) ?? "";
  return folder && /^[\w-]+$/.test(session) ? join(folder, "session-state", session, "events.jsonl") : undefined;
}

function recentText(event: JsonObject): string {
  return tailOf(pathOf(event), RECENT_BYTES);
}

function entriesIn(text: string): Entry[] {
  return text.split("\n").flatMap((line) => {
    const { type, data, timestamp, agentId } = objectIn(parseJson(line));
    if (typeof type !== "string") return [];
    return [{ type, data: objectIn(data), atMs: Date.parse(textIn(timestamp) ?? ""), subagent: textIn(agentId) }];
  });
}

/**
 * All that came before this event, oldest first, once the host has written that much. Empty if it never does, since
 * what is out of date would mislead. The host notes the start of each hook with the event's own time.
 */
export function entriesBefore(event: JsonObject, maxBytes = TAIL_BYTES): Entry[] {
  const sentAt = Date.parse(textIn(event.timestamp) ?? "");
  const [mark, giveUpAt] = [`"timestamp":${sentAt}`, Math.min(sentAt, Date.now()) + WRITTEN_WITHIN_MS];
  const pause = new Int32Array(new SharedArrayBuffer(4));
  while (Date.now() < giveUpAt && !recentText(event).includes(mark)) Atomics.wait(pause, 0, 0, POLL_MS);
  const text = tailOf(pathOf(event), maxBytes);
  const place = text.lastIndexOf(mark);
  return place < 0 ? [] : entriesIn(text.slice(0, place));
}

/** What the host has written so far, if one of these words is near its end. Most need no parsing. */
export function entriesIfRecent(event: JsonObject, words: string[]): Entry[] {
  const text = recentText(event);
  return words.some((word) => text.includes(word)) ? entriesIn(tailOf(pathOf(event), TAIL_BYTES)) : [];
}

/** In the order of their starts. */
export function callsIn(entries: Entry[]): LoggedCall[] {
  const calls = new Map<string, LoggedCall>();
  for (const entry of entries) {
    const id = textIn(entry.data.toolCallId) ?? "";
    if (entry.type === "tool.execution_start") calls.set(id, { id, start: entry });
    const call = entry.type === "tool.execution_complete" && calls.get(id);
    if (call) call.end = entry;
  }
  return [...calls.values()];
}

export function isShell({ start }: LoggedCall): boolean {
  return start.data.toolName === "bash" || start.data.toolName === "powershell";
}

export function argumentsOf({ start }: LoggedCall): JsonObject {
  return objectIn(start.data.arguments);
}

/** Events name no call, so these two are one to us. */
export function areAlike(one: LoggedCall, other: LoggedCall): boolean {
  return one.start.data.toolName === other.start.data.toolName &&
    (!isShell(one) || argumentsOf(one).command === argumentsOf(other).command);
}

export function isStop({ type, data }: Entry): boolean {
  return type.startsWith("hook.") && data.hookType === "agentStop";
}

export function lastMessageIn(entries: Entry[]): string | undefined {
  const last = entries.findLast(({ type, subagent }) => !subagent && /^(assistant|user)\.message$/.test(type));
  return last?.type === "assistant.message" ? textIn(last.data.content) : undefined;
}

/** Whether a hook has blocked a stop with this prompt as its reason, and the model has yet to get it. */
export function isReasonOfHook(event: JsonObject): boolean {
  // A session's first prompt has no transcript to wait for.
  if (recentText(event) === "") return false;
  const last = entriesBefore(event, RECENT_BYTES)
    .findLast((entry) => !entry.subagent && (isStop(entry) || entry.type === "user.message"));
  const { decision, reason } = objectIn(last?.data.output);
  return decision === "block" && typeof reason === "string" && stringOf(event.prompt).includes(reason.trim());
}
