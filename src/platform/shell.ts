import { IS_WINDOWS, type Launch } from "./program.ts";

export function posixWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function powerShellString(text: string): string {
  // PowerShell takes typographic quotes for quotes too.
  return `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

function powerShellWord(word: string): string {
  // Even in quotes this word would stop PowerShell's parsing, and vanish. In an array it is only text.
  if (word === "--%") return "@('--%')";
  // A bare word that starts with a dash is split at a dot or a colon.
  return /^(-[\w-]*|[\w:\\/.][\w:\\/.-]*)$/.test(word) ? word : powerShellString(word);
}

type Shell = "posix" | "powershell";

/** A line to paste, in which every argument stays one literal word. */
export function commandLine({ command, args }: Launch, shell: Shell = IS_WINDOWS ? "powershell" : "posix"): string {
  const words = [command, ...args];
  return shell === "posix" ? words.map(posixWord).join(" ") : `& ${words.map(powerShellWord).join(" ")}`;
}
