// The way in: reads an agent's shell line into its commands, without running anything.
import { readBash } from "./bash.ts";
import { SHELL_LIMITS, type ShellCommand, type ShellDialect, type ShellLine, Unreadable } from "./command.ts";
import { readPowerShell } from "./powershell.ts";
import { hasTimeLimit } from "./wrappers.ts";

export type { ReadableLine, ShellAssignment, ShellCommand, ShellDialect, ShellLine, ShellWord } from "./command.ts";

export interface ShellSetting {
  /** The absolute path of the folder in which the line starts, if it is known. */
  folder: string | undefined;
  dialect: ShellDialect;
}

export function readShellLine(line: string, { folder, dialect }: ShellSetting): ShellLine {
  if (line.length > SHELL_LIMITS.characters) {
    return { readable: false, reason: `it is longer than ${SHELL_LIMITS.characters} characters` };
  }
  // The parser takes seconds over many of these, one inside the other.
  if (line.split(/[$<>]\(/, SHELL_LIMITS.substitutions + 2).length > SHELL_LIMITS.substitutions + 1) {
    return { readable: false, reason: `it holds $(, <( or >( more than ${SHELL_LIMITS.substitutions} times` };
  }
  if (line.includes("\0")) return { readable: false, reason: "it holds a NUL character" };
  try {
    return dialect === "bash" ? readBash(line, folder) : readPowerShell(line, folder);
  } catch (error) {
    if (error instanceof Unreadable) return { readable: false, reason: error.message };
    // The parser recurses without a bound of its own, as for functions inside functions.
    if (error instanceof RangeError) return { readable: false, reason: "it is nested too deeply" };
    throw error;
  }
}

export type ExitEvidence = Pick<ShellCommand, "exitZeroProvesSuccess" | "failureIsItsOwn" | "wrappers">;

/** What the exit code of a whole line shows of one of its commands. */
export function outcomeOfCommand(command: ExitEvidence, exitCode: number): "succeeded" | "failed" | "unknown" {
  if (exitCode === 0) return command.exitZeroProvesSuccess ? "succeeded" : "unknown";
  // 124 and 137 are a time-out. 125 to 127 may be the trouble of `timeout` itself, which macOS does not even have.
  const mayHaveTimedOut = hasTimeLimit(command.wrappers) && [124, 125, 126, 127, 137].includes(exitCode);
  return command.failureIsItsOwn && !mayHaveTimedOut ? "failed" : "unknown";
}
