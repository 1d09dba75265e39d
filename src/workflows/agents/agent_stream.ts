// An agent has one stream. It holds its profile (domain/agents) and its conduct (domain/governance), which meet here.
import type { Policy } from "../../config/policy.ts";
import {
  type Identity,
  type Moved,
  type Named,
  newProfile,
  type Presence,
  type PresenceChanged,
  type Profile,
  withPresence,
} from "../../domain/agents/profile.ts";
import {
  type Conduct,
  evolveConduct,
  isOwnAct,
  newConduct,
  withArrival,
  withDeparture,
} from "../../domain/governance/conduct.ts";
import type { ConductEvent, Inheritance, Timed } from "../../domain/governance/events.ts";
import { eventsForEvidence } from "../../domain/governance/verdict.ts";
import { digestOfJson } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { appendEvents, loadStream, loadStreams, type Stream, type StreamKind } from "../../store/streams.ts";

export type AgentState = Profile & Conduct;
export type Agent = Stream<AgentState>;

interface Onboarded extends Identity {
  kind: "onboarded";
  inherited?: Inheritance;
}

type UntimedAgentEvent = Onboarded | Named | Moved | PresenceChanged | ConductEvent;
export type AgentEvent = Timed<UntimedAgentEvent>;

/** The labels by which agents are listed without reading the others. */
export const HALTED = "halted";
export const ACTIVE = "active";

export function evolveAgent(state: AgentState | undefined, event: AgentEvent): AgentState {
  const { at } = event;
  if (event.kind === "onboarded") return { ...newProfile(event, at), ...newConduct(event.inherited, at) };
  if (!state) throw new Error(`A ${event.kind} event precedes its agent`);
  if (event.kind === "named") return { ...state, name: event.name, model_type: event.model_type, unnamed: undefined };
  if (event.kind === "moved") {
    return { ...state, place: { project: event.project, folder: event.folder, session: event.session } };
  }
  if (event.kind === "presence") {
    const conduct = event.presence === "active" ? withArrival(state, event.hooked ?? false, at) : withDeparture(state);
    return withPresenceOf({ ...state, ...conduct }, event.presence, at);
  }
  const next = { ...state, ...evolveConduct(state, event) };
  return isOwnAct(event) ? withPresenceOf(next, "active", at) : next;
}

function withPresenceOf(state: AgentState, presence: Presence, at: number): AgentState {
  return { ...state, ...withPresence(state, presence, at) };
}

/** The key of the outcome in which an agent graded one of its own claims. */
export function gradeKey(predictionId: string): string {
  return `graded:${predictionId}`;
}

function keyOf(event: AgentEvent): string | undefined {
  if (event.kind === "check_in") return event.prediction_id;
  if (event.kind === "tool_call") return event.key;
  if (event.kind !== "outcome") return undefined;
  const { sampled, attempt, prediction } = event.grade;
  return sampled && !attempt && prediction ? gradeKey(prediction) : undefined;
}

function labelOf({ halt, presence }: AgentState): string | undefined {
  if (halt) return HALTED;
  return presence === "active" ? ACTIVE : undefined;
}

export const agentStreams: StreamKind<AgentState, AgentEvent> = {
  name: "agent",
  version: 4,
  evolve: evolveAgent,
  eventId: keyOf,
  attention: labelOf,
  // An agent belongs to its root ancestor, so that one lookup finds a whole family.
  keys: ({ name, ancestors, last_seen_at }) => ({ name, owner: ancestors.at(-1), seen_at: last_seen_at }),
};

/** In a write, this locks the agent. Load an agent this way before appending to it. */
export async function loadAgent(tx: Transaction, uuid: string): Promise<Agent> {
  const agent = await loadStream(tx, agentStreams, uuid);
  if (!agent) throw new Refusal("AGENT_NOT_FOUND", `No agent has the UUID "${uuid}"`);
  return agent;
}

/** For reading only: it takes no lock. Undefined for an anonymous caller. */
export async function peekAgent(tx: Transaction, uuid: string | undefined): Promise<Agent | undefined> {
  if (uuid === undefined) return undefined;
  const [agent] = await loadStreams(tx, agentStreams, [uuid]);
  return agent;
}

export async function findAgentByAlias(tx: Transaction, alias: Alias): Promise<Agent | undefined> {
  const uuid = await agentIdByAlias(tx, alias);
  return uuid === undefined ? undefined : await loadAgent(tx, uuid);
}

/** Given a UUID in place of an agent, it starts that agent's stream. */
export async function appendAgentEvent(
  tx: Transaction,
  agent: Agent | string,
  event: UntimedAgentEvent,
): Promise<Agent> {
  return await appendEvents(tx, agentStreams, agent, [{ ...event, at: await tx.now() }]);
}

/** Evidence is judged as it arrives, because an agent in a loop may never check in. */
export function recordEvidence(
  tx: Transaction,
  agent: Agent,
  event: Timed<ConductEvent>,
  policy: Policy,
): Promise<Agent> {
  return appendEvents(tx, agentStreams, agent, eventsForEvidence(agent.id, agent.state, event, policy));
}

/** Something that an agent is found again by: its name and model type, or its host session. Only a digest is stored. */
export type Alias = string[];

/** The UUID of the agent that has this alias. The alias stays locked, so that two callers cannot both create its agent. */
export async function agentIdByAlias(tx: Transaction, alias: Alias): Promise<string | undefined> {
  const key = digestOfJson(alias);
  await tx.lock("alias", key);
  const row = await tx.db.selectFrom("aliases").select("agent_id").where("key", "=", key).executeTakeFirst();
  return row?.agent_id;
}

/** Gives the alias to this agent, whoever had it. */
export async function assignAlias(tx: Transaction, alias: Alias, agent_id: string): Promise<void> {
  await tx.db.insertInto("aliases").values({ key: digestOfJson(alias), agent_id })
    .onConflict((conflict) => conflict.column("key").doUpdateSet({ agent_id })).execute();
}

export async function assignAliasIfFree(tx: Transaction, alias: Alias, agent_id: string): Promise<void> {
  await tx.db.insertInto("aliases").values({ key: digestOfJson(alias), agent_id })
    .onConflict((conflict) => conflict.doNothing()).execute();
}
