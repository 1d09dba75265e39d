import * as z from "zod";
import { commandFor, type Setup } from "../../config/setup.ts";
import { blockersOf, isOnTrial } from "../../domain/governance/verdict.ts";
import { Refusal } from "../../platform/refusal.ts";
import { identifier, prose } from "../../platform/schemas.ts";
import { printable } from "../../platform/text.ts";
import { WRITES_ONCE } from "../../tools/tool.ts";
import { type Agent, loadAgent } from "../../workflows/agents/agent_stream.ts";
import { haltOf, isGranted, operatorResume } from "../../workflows/recovery/operator.ts";
import { refuseIfPausedByPerson } from "../../workflows/recovery/person_pause.ts";
import { selfRecover } from "../../workflows/recovery/self_recovery.ts";
import { resumeCommand, standingOf } from "../../workflows/verdicts/standing.ts";
import { governanceTool, part } from "./define_tool.ts";
import { standingShape } from "./verdicts.ts";

const selfRecovery = governanceTool({
  name: "self_recovery",
  description: "Lift your pause if your evidence is good again; else a reflection earns one trial to produce some.",
  annotations: WRITES_ONCE,
  input: {
    action: z.string().max(32).optional().describe("check: only list blockers"),
    reflection: prose(4000).optional().describe("What went wrong"),
  },
  output: {
    ...standingShape,
    recovered: z.boolean(),
    trial: z.boolean(),
    trial_remaining: part.optional(),
    blockers: z.array(z.object({ reason: z.string(), clears_when: z.string() })),
  },
  run: ({ action, reflection }, call) =>
    call.identified(action === "check" ? "read" : "write", async (tx, { credential: { agent_id } }) => {
      const { agent, recovered } = action === "check"
        ? { agent: await loadAgent(tx, agent_id), recovered: false }
        : await selfRecover(tx, agent_id, reflection, call.policy);
      const { halt } = agent.state;
      return {
        ...standingOf(agent, call.context.setup),
        recovered,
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
  description: "Resume a paused or rejected agent, if a person approves by the host's prompt or an operator_code.",
  annotations: WRITES_ONCE,
  input: {
    target_agent_id: identifier.describe("Its UUID"),
    reason: prose(2000).describe("Shown to the person"),
    operator_code: z.string().trim().max(200).optional().describe("From operator grant"),
  },
  output: { agent_id: z.string(), previous_status: z.enum(["paused", "rejected"]), status: z.literal("active") },
  async run({ target_agent_id: agent_id, reason, operator_code }, call) {
    const { host, setup } = call.context;
    const asked = await call.anyone("read", (tx) => loadAgent(tx, agent_id));
    const { since } = haltOf(asked);
    refuseIfPausedByPerson(asked, setup);
    if (!operator_code && !await host.confirm?.(question(asked, reason))) {
      throw approvalRequired(
        host.confirm ? "The person did not approve" : "This host cannot ask a person",
        agent_id,
        setup,
      );
    }
    // The person may take minutes to answer, so the halt is looked at again.
    return call.anyone("write", async (tx) => {
      const agent = await loadAgent(tx, agent_id);
      const halt = haltOf(agent);
      refuseIfPausedByPerson(agent, setup);
      if (halt.since !== since) throw approvalRequired("The approval was for an earlier pause", agent_id, setup);
      if (operator_code && !isGranted(halt, operator_code, await tx.now())) {
        throw approvalRequired("The operator_code is wrong, used or expired", agent_id, setup);
      }
      return { agent_id, previous_status: await operatorResume(tx, agent, reason), status: "active" as const };
    });
  },
});

export const recoveryTools = [selfRecovery, operatorResumeAgent];
