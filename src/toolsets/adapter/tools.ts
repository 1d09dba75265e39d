import type { Tool } from "../../tools/tool.ts";
import type { AdapterContext } from "./context.ts";
import { gapeTools } from "./gape.ts";
import { headlessTools } from "./headless.ts";
import { integrationTools } from "./integration.ts";
import { setupStatus } from "./setup_status.ts";

export const adapterTools: Tool<AdapterContext>[] = [setupStatus, ...headlessTools, ...gapeTools, ...integrationTools];
