import type { Carried } from "../governance/identity/resolution.ts";
import { dispatch } from "../tools/dispatch.ts";
import type { Host } from "../tools/host.ts";
import type { ListedTool } from "../tools/listing.ts";
import type { Tool, ToolResult } from "../tools/tool.ts";
import { type Context, GROUPS } from "./groups.ts";

export type Runner = (listed: ListedTool, args: unknown, host: Host) => Promise<ToolResult>;

/** Runs tools for one connection. */
export function createRunner(workspace: Omit<Context, "host" | "carried">): Runner {
  const tools = new Map(Object.values(GROUPS).flat().map((tool) => [tool.name, tool]));
  const carried: Carried = new Map();
  return (listed, args, host) =>
    dispatch(tools.get(listed.name) as Tool<Context>, listed.inputSchema, args, { ...workspace, host, carried });
}
