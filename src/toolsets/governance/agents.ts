import * as z from "zod";
import { identityRequired } from "../../domain/agents/callers.ts";
import { identifier } from "../../platform/schemas.ts";
import { listStreams } from "../../store/streams.ts";
import { page, PAGE_QUERY_ROWS } from "../../tools/paging.ts";
import { READS, WRITES_ONCE } from "../../tools/tool.ts";
import { agentStreams, appendAgentEvent, loadAgent } from "../../workflows/agents/agent_stream.ts";
import { historyAsCsv, historyPage } from "../../workflows/agents/history.ts";
import { agentSummary } from "../../workflows/agents/summary.ts";
import { stuckPage } from "../../workflows/attention/stuck_agents.ts";
import { agentDetails } from "../../workflows/recovery/agent_details.ts";
import { governanceTool, part } from "./define_tool.ts";

const cursor = identifier.optional().describe("A next_cursor");

const agent = governanceTool({
  name: "agent",
  description: "List agents, get one's verdict and open review, or archive a gone one.",
  annotations: WRITES_ONCE,
  input: {
    action: z.enum(["list", "get", "archive"]).default("list").describe("What to do"),
    agent_id: identifier.optional().describe("A UUID; default: you"),
    cursor,
  },
  output: { agents: z.array(part).optional(), next_cursor: z.string().optional(), agent: part.optional() },
  run: ({ action, agent_id, cursor = "" }, call) =>
    call.anyone(action === "archive" ? "write" : "read", async (tx, caller) => {
      if (action === "list") {
        const agents = (await listStreams(tx, agentStreams, cursor, PAGE_QUERY_ROWS)).map(agentSummary);
        const { items, next_cursor } = page(agents, ({ uuid }) => uuid);
        return { agents: items, next_cursor };
      }
      const by = caller?.credential.agent_id;
      const uuid = agent_id ?? by;
      if (!uuid || (action === "archive" && !by)) throw identityRequired(call.context.identities);
      let found = await loadAgent(tx, uuid);
      if (action === "archive") {
        found = await appendAgentEvent(tx, found, { kind: "presence", presence: "archived", by });
      }
      return { agent: await agentDetails(tx, found, call.context.setup) };
    }),
});

const detectStuckAgents = governanceTool({
  name: "detect_stuck_agents",
  description: "Paused or silent agents, those with unfinished work, and open reviews.",
  annotations: READS,
  input: { max_age_minutes: z.number().min(0).default(30).describe("Silence allowed"), cursor },
  output: {
    stuck_agents: z.array(
      z.object({
        uuid: z.string(),
        name: z.string(),
        reason: z.string(),
        age_minutes: z.number(),
        work_id: z.string().optional(),
      }),
    ),
    open_reviews: z.array(part),
    next_cursor: z.string().optional(),
  },
  run: ({ max_age_minutes, cursor }, call) =>
    call.anyone("read", (tx) => stuckPage(tx, max_age_minutes, cursor, call.context.setup)),
});

const exportHistory = governanceTool({
  name: "export",
  description: "Your check-ins, outcomes and verdicts, oldest first.",
  annotations: READS,
  input: { format: z.enum(["json", "csv"]).default("json").describe("Of the history"), cursor },
  output: { format: z.string(), history: z.union([z.array(part), z.string()]), next_cursor: z.string().optional() },
  async run({ format, cursor }, call) {
    const { items, next_cursor } = await call.asAgent("read", (tx, { id }) => historyPage(tx, id, cursor));
    return { format, history: format === "json" ? items : await historyAsCsv(items), next_cursor };
  },
});

export const agentTools = [agent, detectStuckAgents, exportHistory];
