import type { HostAbilities } from "./host_abilities.ts";
import type { ListedTool } from "./listing.ts";
import type { ToolResult } from "./tool.ts";

/** The tools that one connection may call. */
export interface Toolbox {
  offered: readonly ListedTool[];
  /** Takes either spelling of a name. Throws UNKNOWN_TOOL. */
  find(name: string): ListedTool;
  call(tool: ListedTool, args: unknown, host?: HostAbilities): Promise<ToolResult>;
}
