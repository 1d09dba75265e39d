import type { Launch } from "./program.ts";

function posixWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function powerShellWord(word: string): string {
  // PowerShell takes typographic quotes for quotes too.
  return /^[\w:\\/.-]+$/.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

export type Shell = "posix" | "powershell";

export const LOCAL_SHELL: Shell = Deno.build.os === "windows" ? "powershell" : "posix";

/** A line to paste, in which every argument stays one literal word. */
export function commandLine({ command, args }: Launch, shell: Shell = LOCAL_SHELL): string {
  const words = [command, ...args];
  return shell === "posix" ? words.map(posixWord).join(" ") : `& ${words.map(powerShellWord).join(" ")}`;
}
