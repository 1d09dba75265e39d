import type { Tool } from "../tools/tool.ts";
import type { AdapterContext } from "./context.ts";
import { gapeTools } from "./gape/tools.ts";
import { headlessTools } from "./headless/tools.ts";
import { integrationTools } from "./integration/tools.ts";
import { setupStatus } from "./setup_status.ts";

export const adapterTools: Tool<AdapterContext>[] = [setupStatus, ...headlessTools, ...gapeTools, ...integrationTools];
