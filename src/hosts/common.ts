// A matcher is a regular expression that a host tries on a tool's name, and it starts no hook unless it matches. All
// three hosts look for it anywhere in the name, so these are anchored.
import { isObject, type JsonObject } from "../platform/json.ts";
import {
  ABRIDGED,
  type CallKind,
  type Ending,
  type HostCall,
  nameIn,
  objectIn,
  type ShellLine,
  textIn,
} from "./event.ts";

/** A host's own tools. One that is not listed is of the kind `other`. */
export type ToolKinds = Record<"shell" | "edit" | "read", string[]>;

/** Models word these afresh each time, which would hide a repeat. */
const WORDING = ["description", "instruction"];

/** Gemini CLI adds this to every tool, to order the calls of one reply. */
const SCHEDULING = ["wait_for_previous"];

function kindOf(tool: string, kinds: ToolKinds): CallKind {
  return (["shell", "edit", "read"] as const).find((kind) => kinds[kind].includes(tool)) ?? "other";
}

function without(input: unknown, names: string[]): unknown {
  if (!isObject(input)) return input;
  return Object.fromEntries(Object.entries(input).filter(([name]) => !names.includes(name)));
}

/** Codex gives a patch, or in its transcript an object whose keys are the paths. */
function editedPaths(input: JsonObject): string[] {
  const named = textIn(input.file_path ?? input.notebook_path);
  if (named) return [named];
  const patch = textIn(input.command);
  if (patch === undefined) return Object.keys(input).filter((key) => /[\\/]/.test(key));
  return [...patch.matchAll(/^\*\*\* (?:\w+ File|Move to): (.+)$/gm)].map(([, path]) => path as string);
}

/** The fields of a call that the three hosts spell alike. */
export function callIn(event: JsonObject, kinds: ToolKinds, mcp: HostCall["mcp"]): HostCall {
  const tool = nameIn(event.tool_name) ?? "unknown";
  const kind = mcp ? "mcp" : kindOf(tool, kinds);
  // To any other tool, a description may be the very thing that is written.
  const noise = kind === "shell" || kind === "edit" ? [...WORDING, ...SCHEDULING] : SCHEDULING;
  const call = { id: nameIn(event.tool_use_id), tool, kind, input: without(event.tool_input, noise), mcp };
  return kind === "edit" ? { ...call, paths: editedPaths(objectIn(event.tool_input)) } : call;
}

export function withShellLine(call: HostCall, folder: string | undefined, dialect: ShellLine["dialect"]): HostCall {
  const line = textIn(objectIn(call.input).command);
  if (call.kind !== "shell") return call;
  if ((line ?? textIn(call.input))?.includes(ABRIDGED)) return { ...call, hasUnreadLine: true };
  return line === undefined ? call : { ...call, shell: { line, folder, dialect } };
}

/** The shell of a host that has one shell tool on every system. */
export const SYSTEM_DIALECT = Deno.build.os === "windows" ? "powershell" : "bash";

/** Reads `mcp__SERVER__TOOL`. */
export function mcpNameIn(toolName: unknown): HostCall["mcp"] {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(textIn(toolName) ?? "") ?? [];
  return server && tool ? { server, tool } : undefined;
}

/** Nothing shows that a call with no ID was reported before, so it counts each time. */
export function keyOf({ id }: HostCall): string {
  return id ?? crypto.randomUUID();
}

export const UNKNOWN: Ending = { outcome: "unknown" };
export const STILL_RUNNING: Ending = { outcome: "unknown", stillRunning: true };
export const NEVER_RAN: Ending = { outcome: "unknown", neverRan: true };

/** How the hosts say that they gave up waiting for an MCP server, which may have done the work all the same. */
const MCP_TIME_OUT = /MCP error -32001|" tool "[^"]*" timed out after|timed out awaiting tools\/call/;

export function exited(exitCode: number, output: string): Ending {
  return { outcome: exitCode === 0 ? "succeeded" : "failed", exitCode, output };
}

export function toolError({ kind }: Pick<HostCall, "kind">, output: string): Ending {
  return kind === "mcp" && MCP_TIME_OUT.test(output) ? UNKNOWN : { outcome: "failed", output };
}

export function asText(result: unknown): string {
  return textIn(result) ?? JSON.stringify(result ?? null);
}

/** The tools that a before-hook can deny, reserve or give a proof: shells, every MCP tool, and edits when it enforces. */
export function guardedTools({ shell, edit }: ToolKinds, mcpPrefix: string, enforce: boolean): string {
  const names = enforce ? [...shell, ...edit] : shell;
  return `^(${names.join("|")})$|^${mcpPrefix}`;
}

/** Not for Codex, whose expressions cannot look ahead. It would drop the whole hook. */
export function toolsNotStartingWith(...prefixes: string[]): string {
  return `^(?!${prefixes.join("|")})`;
}
