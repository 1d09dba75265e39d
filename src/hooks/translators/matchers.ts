// A matcher is a regular expression that a host tries on a tool's name, and it starts no hook unless it matches. All
// three hosts look for it anywhere in the name, so these are anchored.
import type { ToolKinds } from "./calls.ts";

/** The tools that a before-hook can deny, reserve or give a proof: shells, every MCP tool, and edits when it enforces. */
export function guardedTools({ shell, edit }: ToolKinds, mcpPrefix: string, enforce: boolean): string {
  const names = enforce ? [...shell, ...edit] : shell;
  return `^(${names.join("|")})$|^${mcpPrefix}`;
}

/** Not for Codex, whose expressions cannot look ahead. It would drop the whole hook. */
export function toolsNotStartingWith(...prefixes: string[]): string {
  return `^(?!${prefixes.join("|")})`;
}
