// What a stop does about the turn's changes: whose they are, and whether they send the agent back.
import type { Rules } from "../../config/rules.ts";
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

/** One check at one stop. */
export interface CheckAtStop {
  mode: Rules["on_stop"];
  turn: Pick<Turn, "phase" | "wasSentBack">;
  /** What this session changed of the check's files in this turn. `unknown` if the files cannot be read. */
  changes: "none" | "some" | "unknown";
  /** It is `passed` or `likely`. */
  isGood: boolean;
  /** A subagent is at work, or this check is running on the present files, and the host will say when it ends. */
  isAwaited: boolean;
  isPaused: boolean;
}

export type StopAction = "nothing" | "put_off" | "tell_person" | "send_back";

/** The first case that fits decides. */
const STOP_CASES: [name: string, fits: (check: CheckAtStop) => boolean, action: StopAction][] = [
  ["the gate is off", ({ mode }) => mode === "off", "nothing"],
  ["the turn changed nothing of it", ({ turn, changes }) => turn.phase === "clean" || changes === "none", "nothing"],
  ["the work is not over", ({ isAwaited }) => isAwaited, "put_off"],
  ["no run could pass", ({ changes }) => changes === "unknown", "tell_person"],
  ["it has passed", ({ isGood }) => isGood, "nothing"],
  ["the person cut the turn short", ({ turn }) => turn.phase === "interrupted", "tell_person"],
  ["the gate only warns", ({ mode }) => mode === "warn", "tell_person"],
  ["a paused agent has been told to stop", ({ isPaused }) => isPaused, "tell_person"],
  ["a turn must be able to end", ({ turn }) => turn.wasSentBack, "tell_person"],
];

export function actionAtStop(check: CheckAtStop): StopAction {
  return STOP_CASES.find(([, fits]) => fits(check))?.[2] ?? "send_back";
}
