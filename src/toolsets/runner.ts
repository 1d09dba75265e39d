import type { Carried } from "../domain/agents/callers.ts";
import { dispatch } from "../tools/dispatch.ts";
import type { Host } from "../tools/host.ts";
import type { ListedTool } from "../tools/listing.ts";
import type { Tool, ToolResult } from "../tools/tool.ts";
import { type Context, GROUPS } from "./groups.ts";
import { linksFor } from "../workflows/missions/grade_receipt.ts";
import { findUnfinished } from "../workflows/attention/unfinished_work.ts";

export type Runner = (listed: ListedTool, args: unknown, host: Host) => Promise<ToolResult>;

/** Runs tools for one connection. */
export function createRunner(workspace: Omit<Context, "host" | "carried" | "links" | "findUnfinished">): Runner {
  const tools = new Map(Object.values(GROUPS).flat().map((tool) => [tool.name, tool]));
  const carried: Carried = new Map();
  const connection = { ...workspace, carried, findUnfinished, links: linksFor(workspace.setup, carried) };
  return (listed, args, host) =>
    dispatch(tools.get(listed.name) as Tool<Context>, listed.inputSchema, args, { ...connection, host });
}
