import type { Tool } from "../../tools/tool.ts";
import { agentTools } from "./agents.ts";
import type { ToolContext } from "../context.ts";
import { identityTools } from "./identity.ts";
import { knowledgeTools } from "./knowledge.ts";
import { recoveryTools } from "./recovery.ts";
import { reviewTools } from "./reviews.ts";
import { healthCheck } from "./health.ts";
import { callModel } from "./model.ts";
import { verdictTools } from "./verdicts.ts";

export const governanceTools: Tool<ToolContext>[] = [
  ...identityTools,
  ...verdictTools,
  ...recoveryTools,
  ...reviewTools,
  ...agentTools,
  ...knowledgeTools,
  callModel,
  healthCheck,
];
