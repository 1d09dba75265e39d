import { IS_WINDOWS, type Launch } from "./program.ts";

function posixWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function powerShellWord(word: string): string {
  // PowerShell takes typographic quotes for quotes too.
  return /^[\w:\\/.-]+$/.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

type Shell = "posix" | "powershell";

/** A line to paste, in which every argument stays one literal word. */
export function commandLine({ command, args }: Launch, shell: Shell = IS_WINDOWS ? "powershell" : "posix"): string {
  const words = [command, ...args];
  return shell === "posix" ? words.map(posixWord).join(" ") : `& ${words.map(powerShellWord).join(" ")}`;
}
