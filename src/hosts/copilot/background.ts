// What Copilot CLI runs in the background. It tells of a command's end by the name of its shell alone, so the
// transcript is searched for the call that started it.
import { stringOf } from "../../platform/json.ts";
import { nameIn, objectIn, textIn } from "../claude_format.ts";
import type { Ending, HookEvent } from "../event.ts";
import { isDenied } from "./refusals.ts";
import { hasExited, runningShellIn, shellEnding } from "./results.ts";
import { areAlike, argumentsOf, callsIn, type Entry, isShell, isStop, type LoggedCall } from "./transcript.ts";

export const READS_SHELL = /^read_(bash|powershell)$/;
export const STOPS_SHELL = /^stop_(bash|powershell)$/;

export interface BackgroundCommand extends LoggedCall {
  shell: string;
  /** The host's notice that it has ended. */
  notice?: Entry;
  /** The call that read its end, or stopped it. After a notice the host makes one itself, which no hook sees. */
  closedBy?: LoggedCall;
  /** Its shell's name has gone to another command. */
  isReplaced: boolean;
}

/** Where a hook has added to the content, the detailed one is as the tool gave it. */
function resultOf({ end }: LoggedCall): string {
  const { detailedContent, content } = objectIn(end?.data.result);
  return textIn(detailedContent ?? content) ?? "";
}

/** Nothing that an earlier process of the host started is reported by this one, which uses the same names again. */
function sinceResume(entries: Entry[]): Entry[] {
  return entries.slice(entries.findLastIndex(({ type }) => type === "session.resume") + 1);
}

function closes(call: LoggedCall): boolean {
  const tool = stringOf(call.start.data.toolName);
  return STOPS_SHELL.test(tool) ? call.end?.data.success === true : READS_SHELL.test(tool) && hasExited(resultOf(call));
}

/** Such a call is not noted as started. These are the last words of a once rule's denial. */
function isDeniedByUs(call: LoggedCall): boolean {
  return isDenied(call) && stringOf(objectIn(call.end?.data.error).message).includes("Nothing in this call ran.");
}

/**
 * Those whose end can be put down to their start. We know a running command only by its line, so one whose line was
 * started again is left out: its result would pass for that of the later files.
 */
export function backgroundCommandsIn(all: Entry[]): BackgroundCommand[] {
  const entries = sinceResume(all);
  const calls = callsIn(entries);
  return calls.flatMap((call, place) => {
    const shell = isShell(call) && runningShellIn(resultOf(call));
    if (!shell) return [];
    const later = calls.slice(place + 1);
    const isStartedAgain = (other: LoggedCall): boolean => areAlike(call, other) && !isDeniedByUs(other);
    if (later.some(isStartedAgain)) return [];
    const namesShell = (other: LoggedCall): boolean => nameIn(argumentsOf(other).shellId) === shell;
    // The model may give the shell's name to another command, and what follows is then about that one.
    const reuse = later.find((other) =>
      isShell(other) && other.end?.data.success !== false &&
      (namesShell(other) || runningShellIn(resultOf(other)) === shell)
    );
    const untilMs = reuse?.start.atMs ?? Infinity;
    const notice = entries.find(({ type, data, atMs }) =>
      type === "system.notification" && nameIn(objectIn(data.kind).shellId) === shell &&
      call.start.atMs < atMs && atMs < untilMs
    );
    const closedBy = later.find((other) => other.start.atMs < untilMs && namesShell(other) && closes(other));
    return [{ ...call, shell, notice, closedBy, isReplaced: reuse !== undefined }];
  });
}

/** Those that were closed since the last stop, which has reported the earlier ones. */
export function endedLately(commands: BackgroundCommand[], entries: Entry[]): [BackgroundCommand, Ending][] {
  const sinceMs = entries.findLast((entry) => isStop(entry) && !entry.subagent)?.atMs ?? 0;
  return commands.flatMap((command) => {
    const { closedBy } = command;
    return closedBy && closedBy.start.atMs >= sinceMs ? [[command, shellEnding(resultOf(closedBy))]] : [];
  });
}

export function isOpen({ closedBy, isReplaced }: BackgroundCommand): boolean {
  return !closedBy && !isReplaced;
}

export function stillRunning(commands: BackgroundCommand[], entries: Entry[]): HookEvent["background"] {
  const subagents = new Set<string>();
  for (const entry of sinceResume(entries)) {
    if (!entry.subagent) continue;
    if (entry.type === "subagent.started") subagents.add(entry.subagent);
    else if (isStop(entry) || /^subagent\.(completed|failed)$/.test(entry.type)) subagents.delete(entry.subagent);
  }
  // A headless host exits without waiting for a detached command.
  const running = commands.filter((command) => isOpen(command) && !command.notice && !argumentsOf(command).detach);
  return [
    ...running.map(({ shell }) => ({ id: shell, kind: "shell" as const })),
    ...[...subagents].map((id) => ({ id, kind: "subagent" as const })),
  ];
}
