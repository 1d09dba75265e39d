// The agent behind a host's session: finding it, and recording what its hooks have seen it do.
import type { Policy } from "../../config/policy.ts";
import {
  type Agent,
  agentStreams,
  type Alias,
  appendAgentEvent,
  findAgentByAlias,
  recordEvidence,
} from "./agent_stream.ts";
import { hostSessionProof } from "../../domain/agents/callers.ts";
import type { Place } from "../../domain/agents/profile.ts";
import { credentialOf } from "../../domain/agents/stored_credentials.ts";
import { assess } from "../../domain/governance/assessment.ts";
import { verdictOf } from "../../domain/governance/verdict.ts";
import type { Conduct } from "../../domain/governance/conduct.ts";
import type { HookedCall } from "../../domain/governance/events.ts";
import type { ToolCall } from "../../domain/governance/evidence.ts";
import { clip } from "../../platform/text.ts";
import type { Store, Transaction } from "../../store/store.ts";
import { findEvents } from "../../store/streams.ts";
import { createAgent } from "./create_agent.ts";

/** One conversation in a host, or one subagent of it. */
export interface HostSession {
  host: string;
  session: string;
  subagent?: string;
  subagentType?: string;
  model?: string;
}

const SUBAGENT_TYPE_CHARS = 60;
const SESSION_SUFFIX_CHARS = 8;

function aliasOf({ host, session, subagent }: HostSession): Alias {
  return ["host", host, session, subagent ?? ""];
}

export function findSessionAgent(tx: Transaction, session: HostSession): Promise<Agent | undefined> {
  return findAgentByAlias(tx, aliasOf(session));
}

/** The session's agent, created if need be: any event may be a session's first, as hooks can be installed midway. */
export async function sessionAgent(tx: Transaction, session: HostSession): Promise<{ agent: Agent; isNew: boolean }> {
  const known = await findSessionAgent(tx, session);
  if (known) return { agent: known, isNew: false };

  const { host, subagent, subagentType = "subagent", model = host } = session;
  const parent = subagent ? (await sessionAgent(tx, { ...session, subagent: undefined })).agent : undefined;
  const name = parent
    ? `${clip(subagentType, SUBAGENT_TYPE_CHARS)} of ${parent.state.name}`
    : `${host} ${session.session.slice(-SESSION_SUFFIX_CHARS).toWellFormed()}`;
  return { agent: await createAgent(tx, { name, model_type: model, host }, aliasOf(session), parent), isNew: true };
}

/** Records where the session works, which its tool calls do not say. */
export async function withPlace(tx: Transaction, agent: Agent, place: Place | undefined): Promise<Agent> {
  if (!place || place.folder === agent.state.place?.folder && place.project === agent.state.place.project) return agent;
  return await appendAgentEvent(tx, agent, { kind: "moved", ...place });
}

/** What a call carries, as its `client_session_id`, to be taken for the agent of its host session. */
export async function proofOfSessionAgent(tx: Transaction, agent: Agent): Promise<string> {
  return hostSessionProof(await credentialOf(tx, agent.id, "strong"));
}

/** For a host that names its session in each MCP call. Undefined when no hook has seen that session. */
export async function proofOfKnownSession(store: Store, session: HostSession): Promise<string | undefined> {
  const agent = await store.read((tx) => findSessionAgent(tx, session));
  return agent && await store.write((tx) => proofOfSessionAgent(tx, agent));
}

const REMIND_AFTER_CALLS = 5;
const REMIND_AFTER_SECONDS = 600;

/** A call that a hook saw, with only digests left of its arguments and output. The store gives it its time. */
export type DigestedCall = Omit<HookedCall, "step"> & { key: string; step: Omit<ToolCall, "at"> };

function isReminderDue({ turn }: Conduct, now: number): boolean {
  return !turn.reminded && (turn.tool_calls + 1 >= REMIND_AFTER_CALLS || now - turn.since >= REMIND_AFTER_SECONDS);
}

/** Whether the agent is to be warned. A person's pause comes between calls, so it is repeated until the agent stops. */
export function hasNewWarning(before: Agent | undefined, agent: Agent, policy: Policy): boolean {
  const verdict = ({ state }: Agent): string => verdictOf(state, assess(state.evidence, policy));
  return verdict(agent) !== "proceed" &&
    (!before || verdict(before) !== verdict(agent) || agent.state.halt?.by_person === true);
}

/** A prompt matters only as the end of the calls before it. */
export async function recordPrompt(tx: Transaction, agent: Agent): Promise<Agent> {
  const last = agent.state.evidence.steps.at(-1);
  return !last || last.ends_turn ? agent : await appendAgentEvent(tx, agent, { kind: "prompted" });
}

/** Records and judges each call that is not on record yet. `remind` says that it is time to ask for a check-in. */
export async function recordHookedCalls(
  tx: Transaction,
  before: Agent,
  calls: DigestedCall[],
  policy: Policy,
): Promise<{ agent: Agent; remind: boolean }> {
  if (calls.length === 0) return { agent: before, remind: false };
  const stored = await findEvents(tx, agentStreams, before.id, calls.map(({ key }) => key));
  const known = new Set(stored.map(({ event }) => (event as HookedCall).key));
  const at = await tx.now();
  let agent = before;
  for (const call of calls) {
    if (known.has(call.key)) continue;
    known.add(call.key);
    const reminded = isReminderDue(agent.state, at) || undefined;
    agent = await recordEvidence(tx, agent, { ...call, step: { ...call.step, at }, at, reminded }, policy);
  }
  return { agent, remind: agent.state.turn.reminded && !before.state.turn.reminded };
}
