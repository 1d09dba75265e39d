import * as z from "zod";
import { identityRequired } from "../../domain/agents/callers.ts";
import { identifier } from "../../platform/schemas.ts";
import { eachStream, listStreams, readEvents } from "../../store/streams.ts";
import { fitting, page, PAGE_QUERY_ROWS } from "../../tools/paging.ts";
import { READS, WRITES_ONCE } from "../../tools/tool.ts";
import { agentStreams, loadAgent, note } from "../../workflows/agents/agent_stream.ts";
import { HISTORY_COLUMNS, historyRow } from "../../workflows/agents/history.ts";
import { agentSummary } from "../../workflows/agents/summary.ts";
import { stuckAgents } from "../../workflows/attention/stuck_agents.ts";
import { findUnfinished } from "../../workflows/attention/unfinished_work.ts";
import { reviewDetails, reviewSummary } from "../../workflows/recovery/review_views.ts";
import { OPEN, openReviewOf, reviewStreams } from "../../workflows/recovery/reviews.ts";
import { standingOf } from "../../workflows/verdicts/standing.ts";
import { governanceTool, part } from "./define_tool.ts";

const position = z.string().regex(/^\d{1,9}$/).optional();

const agent = governanceTool({
  name: "agent",
  description:
    "list agents, get one with its verdict and open review, or archive one that is gone. agent_id defaults to you.",
  annotations: WRITES_ONCE,
  input: {
    action: z.enum(["list", "get", "archive"]).default("list"),
    agent_id: identifier.optional(),
    cursor: identifier.optional(),
  },
  output: { agents: z.array(part).optional(), next_cursor: z.string().optional(), agent: part.optional() },
  run: ({ action, agent_id, cursor = "" }, call) =>
    call.anyone(action === "archive" ? "write" : "read", async (tx, caller) => {
      if (action === "list") {
        const agents = (await listStreams(tx, agentStreams, cursor, PAGE_QUERY_ROWS)).map(agentSummary);
        const { items, next_cursor } = page(agents, ({ uuid }) => uuid);
        return { agents: items, next_cursor };
      }
      const by = caller?.session.agent_id;
      const uuid = agent_id ?? by;
      if (!uuid || (action === "archive" && !by)) throw identityRequired(call.context.identities);
      let found = await loadAgent(tx, uuid);
      if (action === "archive") found = await note(tx, found, { kind: "presence", presence: "archived", by });
      const { setup } = call.context;
      const { verdict, margin, metrics, reasons, conditions } = standingOf(found, setup);
      const review = await openReviewOf(tx, found);
      const open_review = review ? reviewDetails(review, await tx.now(), setup) : null;
      const standing = { verdict, margin, metrics, reasons, evidence: found.state.counts };
      // A review's own conditions take the place of earlier ones, so that the result stays within its budget.
      return {
        agent: { ...agentSummary(found), ...standing, conditions: review ? undefined : conditions, open_review },
      };
    }),
});

const detectStuckAgents = governanceTool({
  name: "detect_stuck_agents",
  description: "Agents that are paused, silent or have left work unfinished, and reviews that are open.",
  annotations: READS,
  input: { max_age_minutes: z.number().min(0).default(30), cursor: position },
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
  run: ({ max_age_minutes, cursor = "0" }, call) =>
    call.anyone("read", async (tx) => {
      const [stuck, now] = [
        await stuckAgents(tx, max_age_minutes, await findUnfinished(tx)),
        await tx.now(),
      ];
      const reviews = (await Array.fromAsync(eachStream(tx, reviewStreams, OPEN)))
        .sort((a, b) => b.state.moved_at - a.state.moved_at).map((review) =>
          reviewSummary(review, now, call.context.setup)
        );
      // The cursor counts through the reviews, and then through the agents.
      const skipped = Number(cursor);
      const open_reviews = fitting(reviews.slice(skipped));
      const reached = skipped + open_reviews.length;
      const stuck_agents = reached < reviews.length ? [] : fitting(stuck.slice(reached - reviews.length));
      const next = reached + stuck_agents.length;
      return {
        stuck_agents,
        open_reviews,
        next_cursor: next < reviews.length + stuck.length ? String(next) : undefined,
      };
    }),
});

const exportHistory = governanceTool({
  name: "export",
  description:
    "Your own history of check-ins, outcomes and verdicts, oldest first. Pass next_cursor as cursor for more.",
  annotations: READS,
  input: { format: z.enum(["json", "csv"]).default("json"), cursor: position },
  output: { format: z.string(), history: z.union([z.array(part), z.string()]), next_cursor: z.string().optional() },
  async run({ format, cursor = "0" }, call) {
    const events = await call.asAgent(
      "read",
      (tx, { id }) => readEvents(tx, agentStreams, id, Number(cursor), PAGE_QUERY_ROWS),
    );
    const { items, next_cursor } = page(events.map(historyRow), ({ position }) => String(Number(position) + 1));
    if (format === "json") return { format, history: items, next_cursor };
    const { stringify } = await import("csv-stringify/sync");
    // A spreadsheet may split at a semicolon or skip leading space, so every text is quoted and any formula disarmed.
    const cast = { string: (text: string) => /^[\s=+\-@＝＋－＠]/u.test(text) ? `'${text}` : text };
    const history = stringify(items, { header: true, columns: [...HISTORY_COLUMNS], quoted_string: true, cast });
    return { format, history, next_cursor };
  },
});

export const agentTools = [agent, detectStuckAgents, exportHistory];
