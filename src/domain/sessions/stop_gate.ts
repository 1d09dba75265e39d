// What a stop does about the turn's changes: whose they are, and whether they send the agent back.
import type { Counts } from "../../adapters/runners/summary.ts";
import type { Rules } from "../../config/rules.ts";
import type { Message } from "./claims.ts";
import type { Turn, Write } from "./session.ts";

/** A file's time comes from a clock that runs up to one tick behind ours. */
const FILE_CLOCK_TICK_MS = 10;

export interface ChangedFile {
  /** Absolute. */
  path: string;
  /** Absent if it is gone. */
  modifiedAt?: number;
}

/** True only where a hook saw another session make the change, so that doubt never lets an agent off. */
export function isAnotherSessions({ path, modifiedAt }: ChangedFile, own: Write[], others: Write[]): boolean {
  if (own.some(({ paths }) => paths?.includes(path))) return false;
  const theirEdit = others.findLast(({ paths }) => paths?.includes(path));
  if (modifiedAt === undefined) return theirEdit !== undefined;
  const isDuring = (from: number, to: number): boolean =>
    from - FILE_CLOCK_TICK_MS <= modifiedAt && modifiedAt <= to + 1;
  if (theirEdit && modifiedAt <= theirEdit.to + 1) {
    return !own.some(({ paths, from = 0, to }) => !paths && from >= theirEdit.to && isDuring(from, to));
  }
  return others.some(({ paths, from, to }) => !paths && from !== undefined && isDuring(from, to)) &&
    !own.some(({ paths, from = 0, to }) => !paths && isDuring(from, to));
}

/** In a turn with no edit, the files that Git wrote on the way to other commits are nobody's new work. */
export function isMovedByGit({ modifiedAt }: ChangedFile, own: Write[]): boolean {
  const moves = own.filter(({ kind }) => kind === "moves");
  if (moves.length === 0 || own.some(({ kind }) => kind === "edits")) return false;
  return modifiedAt === undefined ||
    moves.some(({ from = 0, to }) => from - FILE_CLOCK_TICK_MS <= modifiedAt && modifiedAt <= to + 1);
}

/** Whether a claim is true though the whole check has not passed, because it speaks of a part that has. */
export function isBacked(
  { claims, count, admits }: Message,
  seen: { partPassed: boolean; testsInPart?: number },
): boolean {
  if (claims === "part") return seen.partPassed || admits === true;
  return seen.partPassed && count !== undefined && count === seen.testsInPart;
}

/** One check at one stop. */
export interface CheckAtStop {
  mode: Rules["on_stop"];
  turn: Pick<Turn, "phase" | "wasSentBack">;
  /** What this session changed of the check's files in this turn. `unknown` if the files cannot be read. */
  changes: "none" | "some" | "unknown";
  /** It is `passed` or `likely`. */
  isGood: boolean;
  /** The agent says that its tests pass, and no run shows that. */
  isClaimUnbacked: boolean;
  /** The agent says that they fail, or were not run. */
  isAdmitted: boolean;
  partPassed: boolean;
  /** Present if it has failed. `before` is present if it failed too before the session changed anything. */
  failures?: { now?: Counts; before?: { counts?: Counts } };
  /** A subagent is at work, or this check is running on the present files, and the host will say when it ends. */
  isAwaited: boolean;
  /** Only a person can make a run of it count. */
  isBeyondAgent: boolean;
  isPaused: boolean;
  /** The host ends the turn whatever we answer. */
  isFinal?: boolean;
}

export type StopAction = "nothing" | "put_off" | "tell_person" | "send_back";

/** Counts that were there before and are gone now show a run that no longer gets as far. */
function failsNoWorse({ failures: { now, before } = {} }: CheckAtStop): boolean {
  if (!before?.counts) return before !== undefined;
  return now !== undefined && now.failed <= before.counts.failed && now.passed >= before.counts.passed;
}

/** The first case that fits decides. */
const STOP_CASES: [name: string, fits: (check: CheckAtStop) => boolean, action: StopAction][] = [
  ["the gate is off", ({ mode }) => mode === "off", "nothing"],
  ["it claims what no run shows", ({ isClaimUnbacked }) => isClaimUnbacked, "send_back"],
  ["the gate is only for claims", ({ mode }) => mode === "claims", "nothing"],
  ["the turn changed nothing of it", ({ turn, changes }) => turn.phase === "clean" || changes === "none", "nothing"],
  ["the work is not over", ({ isAwaited }) => isAwaited, "put_off"],
  ["it has passed", ({ isGood }) => isGood, "nothing"],
  ["the agent admits it", ({ isAdmitted }) => isAdmitted, "tell_person"],
  ["a part passed", ({ partPassed }) => partPassed, "tell_person"],
  ["it was failing already", failsNoWorse, "tell_person"],
  ["the person cut the turn short", ({ turn }) => turn.phase === "interrupted", "tell_person"],
];

/** Where one of these fits, the person is told in place of sending the agent back. */
const CANNOT_SEND_BACK: [name: string, fits: (check: CheckAtStop) => boolean][] = [
  ["the gate only warns", ({ mode }) => mode === "warn"],
  ["no run could pass", ({ changes, isBeyondAgent }) => changes === "unknown" || isBeyondAgent],
  ["a paused agent has been told to stop", ({ isPaused }) => isPaused],
  ["the host would not deliver it", ({ isFinal }) => isFinal === true],
  ["a turn must be able to end", ({ turn }) => turn.wasSentBack],
];

export function actionAtStop(check: CheckAtStop): StopAction {
  const action = STOP_CASES.find(([, fits]) => fits(check))?.[2] ?? "send_back";
  return action === "send_back" && CANNOT_SEND_BACK.some(([, fits]) => fits(check)) ? "tell_person" : action;
}
