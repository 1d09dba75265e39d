import type { Tool } from "../../tools/tool.ts";
import type { ToolContext } from "../context.ts";
import { gapeTools } from "./gape.ts";
import { headlessTools } from "./headless.ts";
import { integrationTools } from "./integration.ts";
import { setupStatus } from "./setup_status.ts";

export const adapterTools: Tool<ToolContext>[] = [setupStatus, ...headlessTools, ...gapeTools, ...integrationTools];
