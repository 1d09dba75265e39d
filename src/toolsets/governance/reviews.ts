import * as z from "zod";
import { type Move, PHASES } from "../../domain/governance/review.ts";
import { Refusal, refuseProblems } from "../../platform/refusal.ts";
import { boundedText, identifier, prose } from "../../platform/schemas.ts";
import { jsonBytes } from "../../platform/text.ts";
import { WRITES_ONCE } from "../../tools/tool.ts";
import { refuseIfPausedByPerson } from "../../workflows/recovery/person_pause.ts";
import { reviewSummary } from "../../workflows/recovery/review_views.ts";
import { hasActiveReviewer, requestReview, submitMove } from "../../workflows/recovery/reviews.ts";
import { resumeCommand, standingOf } from "../../workflows/verdicts/standing.ts";
import { APPENDS, type Call, governanceTool, part } from "./define_tool.ts";

/** A reviewer reads the request and three moves in one result. */
const MAX_MOVE_BYTES = 8000;

const reason = prose(2000).optional();
const argument = prose(4000);
const reviewId = identifier.describe("The review");
const conditions = z.array(prose(500)).max(20);

const reviewShape = {
  session_id: z.string(),
  phase: z.enum(PHASES),
  rounds: z.int(),
  next_action: z.string(),
};
const moveShape = {
  ...reviewShape,
  conditions: z.array(z.string()),
  converged: z.boolean(),
  resolution: part.nullable(),
};

function submit(
  call: Call,
  session_id: string,
  moveBy: (uuid: string) => Move,
): Promise<z.output<z.ZodObject<typeof moveShape>>> {
  return call.identified("write", async (tx, { credential }) => {
    const move = moveBy(credential.agent_id);
    if (jsonBytes(move) > MAX_MOVE_BYTES) {
      throw new Refusal(
        "INVALID_ARGUMENTS",
        `A ${move.kind} holds at most ${MAX_MOVE_BYTES} bytes in all; shorten its texts`,
      );
    }
    const review = await submitMove(tx, session_id, move, credential.assurance, call.policy);
    const { phase, conditions, thesis, last_synthesis, halted } = review.state;
    const converged = phase === "resolved";
    const root_cause = last_synthesis?.root_cause ?? thesis?.root_cause;
    const resolution = converged ? { action: halted ? "resume" : "continue", conditions, root_cause } : null;
    return { ...reviewSummary(review, await tx.now(), call.context.setup), conditions, converged, resolution };
  });
}

const requestDialecticReview = governanceTool({
  name: "request_dialectic_review",
  description: "Have another agent review your verdict. Then call submit_thesis.",
  annotations: WRITES_ONCE,
  input: { reason: reason.describe("Why (needed)"), issue_description: reason.describe("Alias of reason") },
  output: { ...reviewShape, reviewer_available: z.boolean() },
  run: (args, call) =>
    call.asAgent("write", async (tx, agent) => {
      const reason = args.reason ?? args.issue_description;
      if (!reason) {
        throw refuseProblems("INVALID_ARGUMENTS", [{ path: "reason", message: "say why you want a review" }]);
      }
      const { setup } = call.context;
      refuseIfPausedByPerson(agent, setup);
      const { verdict, reasons, metrics } = standingOf(agent, setup);
      const evidence = { verdict, reasons, metrics, ...agent.state.counts };
      const summary = reviewSummary(
        await requestReview(tx, agent, { reason, evidence }, call.policy),
        await tx.now(),
        setup,
      );
      const reviewer_available = await hasActiveReviewer(tx, agent);
      if (reviewer_available || summary.phase === "escalated") return { ...summary, reviewer_available };
      const alone =
        `No reviewer is active now. ${summary.next_action} If you cannot wait for one, use self_recovery, or ask your person to run: `;
      return { ...summary, reviewer_available, next_action: alone + resumeCommand(setup, agent.id) };
    }),
});

const submitThesis = governanceTool({
  name: "submit_thesis",
  description: "Make your case in your review.",
  annotations: WRITES_ONCE,
  input: {
    session_id: reviewId,
    root_cause: argument.describe("What went wrong"),
    proposed_conditions: conditions.min(1).describe("Rules you would keep"),
    reasoning: boundedText(4000).optional().describe("Why"),
  },
  output: moveShape,
  run: ({ session_id, ...thesis }, call) => submit(call, session_id, (by) => ({ kind: "thesis", by, thesis })),
});

const submitAntithesis = governanceTool({
  name: "submit_antithesis",
  description: "Review another's thesis. detect_stuck_agents lists reviews; agent (get) shows one.",
  annotations: WRITES_ONCE,
  input: {
    session_id: reviewId,
    reasoning: argument.describe("Your view"),
    concerns: conditions.optional().describe("What it leaves open"),
    observed_metrics: z.record(z.string(), z.unknown()).optional().describe("Figures you saw"),
  },
  output: moveShape,
  run: ({ session_id, ...antithesis }, call) =>
    submit(call, session_id, (by) => ({ kind: "antithesis", by, antithesis })),
});

const submitSynthesis = governanceTool({
  name: "submit_synthesis",
  description: "Agree to a review's conditions, or propose others. It resolves when both sides agree.",
  annotations: APPENDS,
  input: {
    session_id: reviewId,
    agrees: z.boolean().describe("With the conditions"),
    proposed_conditions: conditions.optional().describe("Replacements"),
    root_cause: argument.optional().describe("As you now see it"),
    reasoning: boundedText(4000).optional().describe("Why"),
  },
  output: moveShape,
  run: ({ session_id, ...synthesis }, call) => submit(call, session_id, (by) => ({ kind: "synthesis", by, synthesis })),
});

export const reviewTools = [requestDialecticReview, submitThesis, submitAntithesis, submitSynthesis];
