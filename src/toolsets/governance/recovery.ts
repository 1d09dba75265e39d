import * as z from "zod";
import { Refusal } from "../../platform/refusal.ts";
import { identifier, prose } from "../../platform/schemas.ts";
import { printable } from "../../platform/text.ts";
import { commandFor, type Setup } from "../../config/setup.ts";
import { WRITES_ONCE } from "../../tools/tool.ts";
import { type Agent, loadAgent, note } from "../../workflows/agents/agent_stream.ts";
import { resume } from "../../workflows/recovery/reviews.ts";
import { governanceTool, part } from "./define_tool.ts";
import { resumeCommand, standingOf } from "../../workflows/verdicts/standing.ts";
import { standingShape } from "./verdicts.ts";
import { haltOf, isGranted, operatorResume } from "../../workflows/recovery/operator.ts";
import { attemptRecovery, blockersOf, isOnTrial } from "../../domain/governance/recovery.ts";

const selfRecovery = governanceTool({
  name: "self_recovery",
  description:
    "Lift your pause if your evidence is good again. If it is not, a reflection on what went wrong earns one trial in which to produce some. action check only lists the blockers.",
  annotations: WRITES_ONCE,
  input: { action: z.string().max(32).optional(), reflection: prose(4000).optional() },
  output: {
    ...standingShape,
    recovered: z.boolean(),
    trial: z.boolean(),
    trial_remaining: part.optional(),
    blockers: z.array(z.object({ reason: z.string(), clears_when: z.string() })),
  },
  run: ({ action, reflection }, call) =>
    call.asAgent(action === "check" ? "read" : "write", async (tx, agent) => {
      const earned = action === "check" ? undefined : attemptRecovery(agent.state, reflection, call.policy);
      if (earned) agent = earned.kind === "resumed" ? await resume(tx, agent, earned) : await note(tx, agent, earned);
      const { halt } = agent.state;
      return {
        ...standingOf(agent, call.context.setup),
        recovered: earned?.kind === "resumed",
        trial: halt !== undefined && isOnTrial(halt),
        trial_remaining: halt?.trial,
        blockers: blockersOf(agent.state, call.policy),
      };
    }),
});

function approvalRequired(cause: string, uuid: string, setup: Setup): Refusal {
  const grant = commandFor(setup, "operator", "grant", uuid);
  return new Refusal("OPERATOR_APPROVAL_REQUIRED", cause, {
    next_action: `Ask your person to run: ${resumeCommand(setup, uuid)}\nOr, for an operator_code: ${grant}`,
  });
}

function question(agent: Agent, reason: string): string {
  const quoted = (text: string): string => printable(JSON.stringify(text));
  const evidence = printable(haltOf(agent).reasons.join(" "));
  return `Resume the agent ${quoted(agent.state.name)}? It was stopped because: ${evidence}\nThe caller says: ${
    quoted(reason)
  }`;
}

const operatorResumeAgent = governanceTool({
  name: "operator_resume_agent",
  description:
    "Resume a paused or rejected agent with a person's approval: the host asks them, or they give you an operator_code.",
  annotations: WRITES_ONCE,
  input: { target_agent_id: identifier, reason: prose(2000), operator_code: z.string().trim().max(200).optional() },
  output: { agent_id: z.string(), previous_status: z.enum(["paused", "rejected"]), status: z.literal("active") },
  async run({ target_agent_id: agent_id, reason, operator_code }, call) {
    const { host, setup } = call.context;
    const asked = await call.anyone("read", (tx) => loadAgent(tx, agent_id));
    const { since } = haltOf(asked);
    if (!operator_code && !await host.confirm?.(question(asked, reason))) {
      throw approvalRequired(
        host.confirm ? "The person did not approve" : "This host cannot ask a person",
        agent_id,
        setup,
      );
    }
    return call.anyone("write", async (tx) => {
      const agent = await loadAgent(tx, agent_id);
      const halt = haltOf(agent);
      if (halt.since !== since) throw approvalRequired("The approval was for an earlier pause", agent_id, setup);
      if (operator_code && !isGranted(halt, operator_code, await tx.now())) {
        throw approvalRequired("The operator_code is wrong, used or expired", agent_id, setup);
      }
      return { agent_id, previous_status: await operatorResume(tx, agent, reason), status: "active" as const };
    });
  },
});

export const recoveryTools = [selfRecovery, operatorResumeAgent];
