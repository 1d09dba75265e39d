import { Refusal } from "../../platform/refusal.ts";
import type { Policy } from "../../config/policy.ts";
import type { Transaction } from "../../store/store.ts";
import { appendEvents, loadStream, loadStreams, type Stream, type StreamKind } from "../../store/streams.ts";
import { haltFor } from "../../domain/governance/recovery.ts";
import { assess } from "../../domain/governance/assessment.ts";
import { readingOf } from "../../domain/governance/reading.ts";
import type { AgentEvent, Happening } from "../../domain/governance/events.ts";
import { type AgentState, evolve } from "../../domain/governance/conduct.ts";

export type Agent = Stream<AgentState>;

export const HALTED = "halted";
export const ACTIVE = "active";

export function gradeKey(predictionId: string): string {
  return `graded:${predictionId}`;
}

export const agentStreams: StreamKind<AgentState, AgentEvent> = {
  name: "agent",
  version: 1,
  evolve,
  eventId(event) {
    if (event.kind === "check_in") return event.prediction_id;
    if (event.kind !== "outcome") return undefined;
    const { sampled, attempt, prediction } = event.grade;
    return sampled && !attempt && prediction ? gradeKey(prediction) : undefined;
  },
  attention: ({ halt, presence }) => halt ? HALTED : presence === "active" ? ACTIVE : undefined,
};

export async function loadAgent(tx: Transaction, uuid: string): Promise<Agent> {
  const agent = await loadStream(tx, agentStreams, uuid);
  if (!agent) throw new Refusal("AGENT_NOT_FOUND", `No agent has the UUID "${uuid}"`);
  return agent;
}

/** For reading only: it takes no lock. Undefined for an anonymous caller. */
export async function peekAgent(tx: Transaction, uuid: string | undefined): Promise<Agent | undefined> {
  return uuid === undefined ? undefined : (await loadStreams(tx, agentStreams, [uuid]))[0];
}

export async function note(tx: Transaction, agent: Agent | string, happening: Happening): Promise<Agent> {
  return await appendEvents(tx, agentStreams, agent, [{ ...happening, at: await tx.now() }]);
}

/** The events for a piece of evidence: itself, and the halt that it calls for. */
export function judged(uuid: string, before: AgentState, event: AgentEvent, policy: Policy): AgentEvent[] {
  const state = evolve(before, event);
  const assessment = assess(state.evidence, policy);
  const halted = haltFor(uuid, state, assessment, policy);
  const sequel = halted ? [{ ...halted, at: event.at }] : [];
  if (event.kind !== "check_in") return [event, ...sequel];
  const { verdict, metrics } = readingOf(sequel.reduce(evolve, state), assessment, policy);
  return [{ ...event, told: { verdict, metrics } }, ...sequel];
}

/** Evidence is judged as it arrives, because an agent in a loop may never check in. */
export function judge(tx: Transaction, agent: Agent, event: AgentEvent, policy: Policy): Promise<Agent> {
  return appendEvents(tx, agentStreams, agent, judged(agent.id, agent.state, event, policy));
}
