import type { AdapterContext } from "../adapter/context.ts";
import { adapterTools } from "../adapter/tools.ts";
import { type MissionContext, missionTools } from "../missions/tools.ts";
import type { Tool, ToolGroup } from "../tools/tool.ts";

export type Context = MissionContext & AdapterContext;

export const GROUPS: Partial<Record<ToolGroup, Tool<Context>[]>> = { missions: missionTools, adapter: adapterTools };
