import type { Tool } from "../tools/tool.ts";
import { agentTools } from "./agents/tools.ts";
import type { GovernanceContext } from "./context.ts";
import { identityTools } from "./identity/tools.ts";
import { knowledgeTools } from "./knowledge/tools.ts";
import { recoveryTools } from "./recovery/tools.ts";
import { reviewTools } from "./review/tools.ts";
import { healthCheck } from "./service/health.ts";
import { callModel } from "./service/model.ts";
import { verdictTools } from "./verdicts/tools.ts";

export const governanceTools: Tool<GovernanceContext>[] = [
  ...identityTools,
  ...verdictTools,
  ...recoveryTools,
  ...reviewTools,
  ...agentTools,
  ...knowledgeTools,
  callModel,
  healthCheck,
];
