import * as z from "zod";
import { calibrationOf } from "../../domain/governance/calibration.ts";
import { VERDICTS } from "../../domain/governance/events.ts";
import { OUTCOME_TYPES } from "../../domain/governance/evidence.ts";
import { boundedText, identifier, prose } from "../../platform/schemas.ts";
import { clip } from "../../platform/text.ts";
import { requireArguments } from "../../tools/actions.ts";
import { READS } from "../../tools/tool.ts";
import { appendAgentEvent } from "../../workflows/agents/agent_stream.ts";
import { checkIn } from "../../workflows/verdicts/check_in.ts";
import { reportOutcome } from "../../workflows/verdicts/report_outcome.ts";
import { standingOf } from "../../workflows/verdicts/standing.ts";
import { APPENDS, governanceTool, part } from "./define_tool.ts";

const MAX_DETAIL_CHARS = 4000;

const share = z.number().min(0).max(1);

export const standingShape = {
  verdict: z.enum(VERDICTS),
  margin: z.enum(["tight", "comfortable"]),
  metrics: z.object({ E: z.number(), I: z.number(), S: z.number(), V: z.number(), risk_score: z.number() }),
  decision: z.object({ action: z.enum(["proceed", "pause"]) }),
  reasons: z.array(z.string()),
  guidance: z.string(),
  next_action: z.string(),
  conditions: z.array(z.string()),
  operator_command: z.string().optional(),
};

const digest = z.string().max(1000).optional();

const processAgentUpdate = governanceTool({
  name: "process_agent_update",
  description:
    "Check in about every 5 tool calls or 10 minutes; act on the verdict. Be honest: failing at low confidence never pauses you.",
  annotations: APPENDS,
  input: {
    response_text: prose(10_000).describe("What you did"),
    complexity: share.optional().describe("How hard it was"),
    confidence: share.optional().describe("Chance it is right"),
    recent_tool_results: z.array(z.object({
      tool: identifier.describe("Its name"),
      is_bad: z.boolean().describe("It failed"),
      is_edit: z.boolean().optional().describe("It changed files"),
      summary: z.string().max(4000).optional().describe("Brief result"),
      call_digest: digest.describe("Equal for equal calls"),
      result_digest: digest.describe("Equal for equal results"),
    })).max(200).optional().describe("Since your last check-in"),
    update_id: identifier.optional().describe("A retry counts once"),
  },
  output: { ...standingShape, prediction_id: z.string(), replayed: z.boolean() },
  run: (update, call) =>
    call.asAgent("write", async (tx, before) => {
      const { agent, ...receipt } = await checkIn(tx, before, update, call.policy);
      return { ...standingOf(agent, call.context.setup), ...receipt };
    }),
});

const outcomeEvent = governanceTool({
  name: "outcome_event",
  description: "Report your work's outcome.",
  annotations: APPENDS,
  input: {
    outcome_type: z.enum(OUTCOME_TYPES).describe("What happened"),
    prediction_id: identifier.optional().describe("Check-in to grade, once"),
    detail: z.union([boundedText(MAX_DETAIL_CHARS), z.record(z.string(), z.unknown())]).optional().describe(
      "For the record",
    ),
  },
  output: { ...standingShape, outcome_id: z.string(), replayed: z.boolean() },
  run: ({ detail: given, ...report }, call) =>
    call.asAgent("write", async (tx, before) => {
      const detail = typeof given === "object" ? clip(JSON.stringify(given), MAX_DETAIL_CHARS) : given;
      const { agent, ...receipt } = await reportOutcome(tx, before, { ...report, detail }, call.policy);
      return { ...standingOf(agent, call.context.setup), ...receipt };
    }),
});

const getGovernanceMetrics = governanceTool({
  name: "get_governance_metrics",
  description: "Read your verdict, metrics and how much evidence backs them.",
  annotations: READS,
  input: {},
  output: { ...standingShape, uuid: z.string(), evidence: part },
  run: (_, call) =>
    call.asAgent(
      "read",
      (_, agent) =>
        Promise.resolve({ ...standingOf(agent, call.context.setup), uuid: agent.id, evidence: agent.state.counts }),
    ),
});

const calibration = governanceTool({
  name: "calibration",
  description: "How well your confidence matched outcomes.",
  annotations: APPENDS,
  input: {
    action: z.enum(["check", "update"]).default("check").describe("update adds a sample"),
    confidence: share.optional().describe("update: as stated"),
    actual_correct: z.boolean().optional().describe("update: it was right"),
  },
  output: {
    total_samples: z.int(),
    brier_score: z.number().nullable(),
    calibration_error: z.number().nullable(),
    calibrated: z.boolean(),
    bins: z.array(part),
  },
  run: (args, call) =>
    call.asAgent(args.action === "check" ? "read" : "write", async (tx, agent) => {
      if (args.action === "update") {
        const { confidence, actual_correct } = requireArguments(args, "confidence", "actual_correct");
        agent = await appendAgentEvent(tx, agent, { kind: "calibration", confidence, correct: actual_correct });
      }
      return calibrationOf(agent.state.calibration);
    }),
});

export const verdictTools = [processAgentUpdate, outcomeEvent, getGovernanceMetrics, calibration];
