import type { ConnectionIdentities } from "../domain/agents/callers.ts";
import { dispatch } from "../tools/dispatch.ts";
import type { HostAbilities } from "../tools/host_abilities.ts";
import type { ListedTool } from "../tools/listing.ts";
import type { Tool, ToolResult } from "../tools/tool.ts";
import type { ToolContext } from "./context.ts";
import { GROUPS } from "./groups.ts";

export type Runner = (listed: ListedTool, args: unknown, host: HostAbilities) => Promise<ToolResult>;

/** Runs tools for one connection. */
export function createRunner(workspace: Omit<ToolContext, "host" | "identities">): Runner {
  const tools = new Map(Object.values(GROUPS).flat().map((tool) => [tool.name, tool]));
  const identities: ConnectionIdentities = new Map();
  const connection = { ...workspace, identities };
  return (listed, args, host) => {
    const tool = tools.get(listed.name) as Tool<ToolContext>;
    return dispatch(tool, listed.inputSchema, args, { ...connection, host });
  };
}
