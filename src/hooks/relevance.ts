// Most events need nothing from us. These rules load no store and no parser, so that such a hook ends as early as it can.
import { dirname, isAbsolute, resolve } from "node:path";
import { coreOf } from "../adapters/shell/launchers.ts";
import type { Rules } from "../config/rules.ts";
import { SERVER_NAME } from "../platform/program.ts";
import { hasProof, takesProof } from "../tools/proofs.ts";
import type { HookEvent, HostCall, ShellLine } from "../hosts/event.ts";

/** A person may name the server anything that holds our name. */
export function isOurTool({ mcp }: HostCall): boolean {
  return mcp?.server.includes(SERVER_NAME) ?? false;
}

/** A proof is a secret, so it goes only to a server of exactly our name. One that the model gave wins. */
export function needsProof({ mcp, input }: HostCall): boolean {
  if (mcp?.server !== SERVER_NAME || !takesProof(mcp.tool)) return false;
  return !hasProof(input);
}

/** Whether a pause could deny the call. */
export function isActing({ kind }: HostCall): boolean {
  return kind === "shell" || kind === "edit";
}

export function isRelevant({ moment, call, ended }: HookEvent, enforce: boolean): boolean {
  if (call) return needsProof(call) || (enforce && isActing(call));
  return moment !== "after_tool" || !ended.every(isOurTool);
}

export function mayBearOnRules({ shell, mcp, hasUnreadLine }: HostCall): boolean {
  return Boolean(shell || mcp || hasUnreadLine);
}

/** Whether the line may name a folder to enter. */
export function mayChangeFolder({ line, dialect }: ShellLine): boolean {
  return (dialect === "bash" ? /\b(cd|pushd)\b/ : /\b(cd|chdir|sl|pushd|(set|push)-location)\b/i).test(line);
}

/** The folder of a word that is a path. */
export function folderNamedBy(word: string, from: string | undefined): string | undefined {
  const path = word.replaceAll("\\", "/");
  return path.includes("/") && (from || isAbsolute(path)) ? dirname(resolve(from ?? "", path)) : undefined;
}

/** Whether the line holds all of these words, however it quotes them. It may still only mention them. */
function mayHoldWords(line: string, words: string[]): boolean {
  const bare = (text: string): string => text.replace(/\\\n|["'\\/\0$]/g, "");
  const text = bare(line);
  return words.every((word) => text.includes(bare(word)));
}

export function mayRunCheck({ line }: ShellLine, { checks }: Rules): boolean {
  return checks.some(({ spellings }) =>
    spellings.some((steps) => steps.every(({ words }) => mayHoldWords(line, words)))
  );
}

export function mayBeGuarded({ shell, mcp, hasUnreadLine }: HostCall, { once }: Rules): boolean {
  const line = shell?.line.toLowerCase();
  return once.some(({ commands, tool }) => {
    if (hasUnreadLine) return commands.length > 0;
    if (line === undefined) return mcp && tool;
    return commands.some((words) => mayHoldWords(line, coreOf(words).map((word) => word.toLowerCase())));
  });
}
