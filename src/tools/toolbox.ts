import type { HostAbilities } from "./host_abilities.ts";
import type { ListedTool } from "./listing.ts";
import type { Profile, ShownTool } from "./profiles.ts";
import type { ToolResult } from "./tool.ts";

/** The tools that one connection may call. */
export interface Toolbox {
  profile: Profile;
  /** Those that the profile lists. */
  shown: readonly ShownTool[];
  /** Adds to a text for the model how to reach a tool that it names, and that is not shown. */
  withWayToTools(text: string): string;
  /** Takes either spelling of a name. Throws UNKNOWN_TOOL. */
  find(name: string): ListedTool;
  call(tool: ListedTool, args: unknown, host?: HostAbilities): Promise<ToolResult>;
}
