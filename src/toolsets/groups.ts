import type { Tool, ToolGroup } from "../tools/tool.ts";
import { adapterTools } from "./adapter/tools.ts";
import type { ToolContext } from "./context.ts";
import { governanceTools } from "./governance/tools.ts";
import { missionTools } from "./missions/tools.ts";

export const GROUPS: Record<ToolGroup, Tool<ToolContext>[]> = {
  missions: missionTools,
  adapter: adapterTools,
  governance: governanceTools,
};
