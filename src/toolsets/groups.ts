import type { AdapterContext } from "./adapter/context.ts";
import { adapterTools } from "./adapter/tools.ts";
import type { GovernanceContext } from "./context.ts";
import { governanceTools } from "./governance/tools.ts";
import { type MissionContext, missionTools } from "./missions/tools.ts";
import type { Tool, ToolGroup } from "../tools/tool.ts";

export type Context = MissionContext & AdapterContext & GovernanceContext;

export const GROUPS: Record<ToolGroup, Tool<Context>[]> = {
  missions: missionTools,
  adapter: adapterTools,
  governance: governanceTools,
};
