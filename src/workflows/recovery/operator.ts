import { randomBytes } from "node:crypto";
import type { Halt } from "../../domain/governance/events.ts";
import { haltStatus } from "../../domain/governance/verdict.ts";
import { closeReviewOf } from "../../domain/governance/review_stream.ts";
import { sameSecret, sha256 } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { type Agent, appendAgentEvent, HALTED } from "../agents/agent_stream.ts";
import { findAgent } from "../agents/find_agent.ts";
import { resumeAgent } from "./resume_agent.ts";

export const GRANT_MINUTES = 15;

export function haltOf({ id, state }: Agent): Halt {
  if (!state.halt) throw new Refusal("AGENT_NOT_PAUSED", `"${state.name}" (${id}) is not paused`);
  return state.halt;
}

/** Of several agents with one name, a person who resumes it means the one that is halted. */
export function agentNamed(tx: Transaction, text: string): Promise<Agent> {
  return findAgent(tx, text, HALTED);
}

/** Only the code's digest is stored. It is kept with the halt, so it cannot lift a later one. */
export async function grantCode(tx: Transaction, agent: Agent): Promise<string> {
  haltOf(agent);
  const code = `grant-${randomBytes(10).toString("hex")}`;
  await appendAgentEvent(tx, agent, {
    kind: "granted",
    code_digest: sha256(code),
    expires_at: await tx.now() + GRANT_MINUTES * 60,
  });
  return code;
}

export function isGranted({ grant }: Halt, code: string, now: number): boolean {
  return grant !== undefined && now < grant.expires_at && sameSecret(grant.code_digest, sha256(code));
}

/** Returns the status that was lifted. */
export async function operatorResume(tx: Transaction, agent: Agent, reason: string): Promise<"paused" | "rejected"> {
  const status = haltStatus(haltOf(agent));
  await resumeAgent(tx, agent, { kind: "resumed", by: "operator", reason, conditions: [] });
  return status;
}

/** Like `operatorResume`, and for an agent that is not halted it closes the review that nobody will finish. */
export async function resumeOrCloseReview(tx: Transaction, agent: Agent, reason: string): Promise<string> {
  const { halt, review, conditions } = agent.state;
  if (halt || !review) return await operatorResume(tx, agent, reason);
  await closeReviewOf(tx, agent.state);
  await appendAgentEvent(tx, agent, { kind: "conditions_agreed", conditions });
  return "under review";
}
