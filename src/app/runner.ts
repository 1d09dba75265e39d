import { dispatch } from "../tools/dispatch.ts";
import type { ListedTool } from "../tools/listing.ts";
import type { Tool, ToolResult } from "../tools/tool.ts";
import { type Context, GROUPS } from "./groups.ts";

export type Runner = (listed: ListedTool, args: unknown) => Promise<ToolResult>;

/** Runs tools for one connection. */
export function createRunner(context: Context): Runner {
  const tools = new Map(Object.values(GROUPS).flat().map((tool) => [tool.name, tool]));
  return (listed, args) => dispatch(tools.get(listed.name) as Tool<Context>, listed.inputSchema, args, context);
}
