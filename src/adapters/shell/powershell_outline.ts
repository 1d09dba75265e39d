// Splits any PowerShell line into its commands' words. It shows which programs are named, and nothing of what ran.
import type { ShellWord } from "./command.ts";

/** An unclosed quote takes the rest of the line, so that no text is scanned twice. */
const QUOTED = /'[^']*'?|"(?:[^"`]|`.)*"?/gs;

const TOKEN = new RegExp(
  [
    /(?<skipped><#.*?(?:#>|$)|#[^\n]*|`\r?\n|\d?>&\d|\$[\w:]+\s*=)/.source,
    /(?<separator>[;|&\n({}])/.source,
    `(?<word>@'.*?(?:\\n'@|$)|@".*?(?:\\n"@|$)|(?:${QUOTED.source}|\\$\\{[^{}]*\\}|\`[^\\r\\n]|[^\\s;|&(){}'"\`])+|\\))`,
  ].join("|"),
  "gs",
);

export function outlineOfPowerShell(line: string): ShellWord[][] {
  const commands: ShellWord[][] = [[]];
  for (const token of line.matchAll(TOKEN)) {
    const { separator, word } = token.groups!;
    if (separator) commands.push([]);
    if (word === undefined) continue;
    const text = word.replace(QUOTED, (quoted) => quoted.slice(1, -1));
    commands.at(-1)!.push({ text, literal: !word.includes("$"), pathPattern: false });
  }
  return commands.filter((words) => words.length > 0);
}
