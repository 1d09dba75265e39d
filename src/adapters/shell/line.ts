// The way in: reads an agent's shell line into its commands, without running anything.
import { readBash } from "./bash.ts";
import { type ReadLine, SHELL_LIMITS, type ShellDialect, Unreadable } from "./command.ts";
import { readPowerShell } from "./powershell.ts";

export type { ReadableLine, ReadLine, ShellAssignment, ShellCommand, ShellDialect, ShellWord } from "./command.ts";

export { effectOfLine, isReadOnlyLine } from "./read_only.ts";

export interface ShellSetting {
  /** The absolute path of the folder in which the line starts, if it is known. */
  folder: string | undefined;
  dialect: ShellDialect;
}

export function readShellLine(line: string, { folder, dialect }: ShellSetting): ReadLine {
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
