import { isObject, type JsonObject } from "../../platform/json.ts";
import { ABRIDGED, type CallKind, type HostCall, nameIn, objectIn, type ShellLine, textIn } from "../events.ts";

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
