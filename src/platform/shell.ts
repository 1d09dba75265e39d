import { IS_WINDOWS, type Launch } from "./program.ts";
import { posixWord, powerShellWord } from "./shell_words.ts";

export { posixWord, powerShellString } from "./shell_words.ts";

type Shell = "posix" | "powershell";

/** A line to paste, in which every argument stays one literal word. */
export function commandLine({ command, args }: Launch, shell: Shell = IS_WINDOWS ? "powershell" : "posix"): string {
  const words = [command, ...args];
  return shell === "posix" ? words.map(posixWord).join(" ") : `& ${words.map(powerShellWord).join(" ")}`;
}
