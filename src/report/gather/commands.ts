// A choice as a line for each shell, with a place for the reader's reason where its command takes one.
import { commandLine } from "../../platform/shell.ts";
import { posixWord, powerShellWord } from "../../platform/shell_words.ts";
import type { Choice } from "../../workflows/attention/attention_item.ts";
import type { Command, Shell } from "../model.ts";

const REASON_OPTIONS: Record<string, string> = {
  "mission accept": "--note",
  "mission reject": "--note",
  "mission cancel": "--note",
  "mission release": "--note",
  "mission request": "--note",
  "operations resolve": "--note",
  "agent resume": "--reason",
};

function linesOf(launch: Choice["launch"]): Record<Shell, string> {
  return { posix: commandLine(launch, "posix"), powershell: commandLine(launch, "powershell") };
}

function reasonOf(launch: Choice["launch"]): Command["reason"] {
  const { args } = launch;
  const name = args.map((word, place) => `${word} ${args[place + 1]}`).find((words) => words in REASON_OPTIONS);
  const option = name && REASON_OPTIONS[name];
  if (!option) return undefined;
  // Whatever follows "--" is an operand, so the reason goes before it, in place of any that the choice came with.
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const before = args.slice(0, end).filter((word, place) => word !== option && args[place - 1] !== option);
  const after = args.slice(end);
  return {
    option,
    // Work that comes back with no reason cannot be mended.
    is_required: name === "mission reject",
    before: linesOf({ ...launch, args: before }),
    after: { posix: after.map(posixWord).join(" "), powershell: after.map(powerShellWord).join(" ") },
  };
}

export function commandOf({ does, launch }: Choice): Command {
  return { does, ...linesOf(launch), reason: reasonOf(launch) };
}
