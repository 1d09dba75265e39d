// What a once rule makes of a call's end, and whether the call may then run again.
import { type ExitEvidence, outcomeOfCommand } from "../../adapters/shell/command.ts";

/** What a session keeps of a reservation until its call ends. It holds none of the call's arguments. */
export interface Reserved {
  identity: string;
  rule: string;
  /** What the record calls the host's call, where that is not the session's key for it. */
  call?: string;
  /** The project whose files are to be noted at the end, under a rule that is once per content. */
  root?: string;
  /** By these its end is found, if the host reports that with no ID. */
  start?: { likeness: string; at: number };
  /** Absent for a tool's call. */
  command?: ExitEvidence & { background: boolean; isLast?: boolean };
}

type Outcome = "succeeded" | "failed" | "unknown";

/** How the host says that the whole call ended. */
export interface CallEnd {
  outcome: Outcome;
  exitCode?: number;
  /** Absent if it did not finish. */
  output?: string;
  neverRan?: true;
  stillRunning?: true;
}

export type GuardedEnd = { kind: "ended"; outcome: Outcome | "did-not-run"; line_failed?: true } | {
  kind: "unanswered";
  cause: string;
};

/** An end that is not certain leaves the reservation open, which holds up its whole rule. */
export function endOfGuarded({ command }: Reserved, call: CallEnd): GuardedEnd {
  if (call.neverRan) return { kind: "ended", outcome: "did-not-run" };
  if (call.stillRunning || command?.background) return { kind: "unanswered", cause: "it went on in the background" };
  if (call.output === undefined) return { kind: "unanswered", cause: "it was cut short, or the host stopped waiting" };
  if (!command) return { kind: "ended", outcome: call.outcome };
  if (call.exitCode === undefined) return { kind: "ended", outcome: "unknown" };
  const outcome = outcomeOfCommand(command, call.exitCode);
  // Had a line's last command succeeded, so would the line.
  const hasFailed = command.isLast && command.exitZeroProvesSuccess &&
    outcomeOfCommand({ ...command, failureIsItsOwn: true }, call.exitCode) === "failed";
  return outcome === "unknown" && hasFailed
    ? { kind: "ended", outcome, line_failed: true }
    : { kind: "ended", outcome };
}

/** All that is known of the latest attempt at the same call. */
export interface Attempt {
  outcome?: Outcome | "did-not-run";
  /** What a person found. */
  finding?: "happened" | "did-not-happen";
  /** A person let it run once more. */
  isAllowed: boolean;
  retryFailed: boolean;
}

/** The first case that fits decides. Where none does, it may not. */
const REPEATS: [name: string, fits: (attempt: Attempt) => boolean, mayRun: boolean][] = [
  ["a person allowed it", ({ isAllowed }) => isAllowed, true],
  ["the host shows that it never ran", ({ outcome }) => outcome === "did-not-run", true],
  ["it succeeded, whatever a person found before that was seen", ({ outcome }) => outcome === "succeeded", false],
  ["a person found that it happened", ({ finding }) => finding === "happened", false],
  ["a person found that it did not", ({ finding }) => finding === "did-not-happen", true],
  [
    "it failed, and the rule allows another try",
    ({ outcome, retryFailed }) => retryFailed && outcome === "failed",
    true,
  ],
];

export function mayRunAgain(attempt: Attempt): boolean {
  return REPEATS.find(([, fits]) => fits(attempt))?.[2] ?? false;
}
