import { randomBytes } from "node:crypto";
import type { Halt } from "../../domain/governance/events.ts";
import { haltStatus } from "../../domain/governance/recovery.ts";
import { closeReviewOf } from "../../domain/governance/review_stream.ts";
import { sameSecret, sha256 } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { eachStream, loadStream } from "../../store/streams.ts";
import { type Agent, agentStreams, appendAgentEvent, HALTED, loadAgent } from "../agents/agent_stream.ts";
import { resumeAgent } from "./resume_agent.ts";

export const GRANT_MINUTES = 15;

export function haltOf({ id, state }: Agent): Halt {
  if (!state.halt) throw new Refusal("AGENT_NOT_PAUSED", `"${state.name}" (${id}) is not paused`);
  return state.halt;
}

/** A person may give a UUID, or the name of the one halted agent that has it. */
export async function agentNamed(tx: Transaction, text: string): Promise<Agent> {
  const exact = await loadStream(tx, agentStreams, text);
  if (exact) return exact;
  const named = (await Array.fromAsync(eachStream(tx, agentStreams, HALTED))).filter(({ state }) =>
    state.name === text
  );
  // A listing takes no locks, so the agent is loaded again.
  if (named[0] && named.length === 1) return await loadAgent(tx, named[0].id);
  const cause = named.length > 1
    ? `${named.length} paused agents are named`
    : "No agent has the UUID, and no paused agent the name,";
  throw new Refusal("AGENT_NOT_FOUND", `${cause} "${text}"`, {
    next_action: "Run status, which lists paused agents by UUID.",
  });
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
