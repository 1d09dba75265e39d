// What else in a line may have changed the files that a check ran on.
import type { ReadableLine, ShellCommand } from "../../adapters/shell/line.ts";
import { isReadOnlyCommand } from "../../adapters/shell/read_only.ts";
import type { Occurrence } from "./steps.ts";

/** These change the shell, and no file. */
const SHELL_ONLY = new Set(["exit", "export", "set", "sleep", "unset", "wait", "printf"]);

/** A name that people give to a command's output, and that no test reads. */
const LOG_NAME = /(^|\/)[^./]+$|\.(log|txt|out|err|tap)$/;

export interface Surroundings {
  /** The commands that may have changed files before the check started. */
  earlier: ShellCommand[];
  /** Those that may have while it ran, or after it. */
  later: ShellCommand[];
  /** A redirection of no command, as in `> file`, may stand anywhere. */
  hasBareRedirection: boolean;
  /** Whether the check's own output goes to this file, by a redirection or through `tee`. */
  isItsLog(path: string): boolean;
}

function mayWrite(command: ShellCommand): boolean {
  return command.writesFile || !(SHELL_ONLY.has(command.words[0]?.text ?? "") || isReadOnlyCommand(command));
}

export function surroundingsOf({ commands: own }: Occurrence, line: ReadableLine, text: string): Surroundings {
  const [first, last] = [own[0] as ShellCommand, own.at(-1) as ShellCommand];
  const next = line.commands[last.order + 1];
  const isPipedToTee = next?.words[0]?.text === "tee" && text.match(/\btee\b/g)?.length === 1 &&
    /\|&?\s*tee\b/.test(text);
  const others = line.commands.filter((one) => !own.includes(one) && !(isPipedToTee && one === next) && mayWrite(one));
  const mayOverlap = ({ background, inLoop, inPipe }: ShellCommand): boolean =>
    background || inLoop || (inPipe && first.inPipe);
  const redirected = own.some(({ writesFile }) => writesFile) ? [...text.matchAll(/>\s*["']?([^\s"';&|<>)]+)/g)] : [];
  const targets = [
    ...redirected.map(([, target]) => target),
    ...isPipedToTee ? next.words.map((word) => word.text) : [],
  ];
  return {
    earlier: others.filter((one) => one.order < first.order),
    later: others.filter((one) => one.order > first.order || mayOverlap(one)),
    hasBareRedirection: line.writesFile && !line.commands.some(({ writesFile }) => writesFile),
    isItsLog: (path) => LOG_NAME.test(path) && targets.some((target) => target?.replace(/^\.\//, "") === path),
  };
}
