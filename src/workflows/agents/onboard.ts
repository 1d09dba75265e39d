import {
  type Agent,
  appendAgentEvent,
  assignAliasIfFree,
  findAgentByAlias,
  HALTED,
  loadAgent,
} from "./agent_stream.ts";
import { boundCaller, type Caller, type ConnectionIdentities, provenCaller } from "../../domain/agents/callers.ts";
import { credentialOf } from "../../domain/agents/stored_credentials.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Proof } from "../../platform/schemas.ts";
import type { Transaction } from "../../store/store.ts";
import { companyOf } from "./connection.ts";
import { createAgent } from "./create_agent.ts";
import { uuidsNamed } from "./find_agent.ts";

export interface OnboardRequest extends Proof {
  name?: string;
  model_type?: string;
  force_new?: boolean;
  parent_agent_id?: string;
}

/** The agent that `onboard` resolved to, and how. */
export interface Arrival extends Caller {
  agent: Agent;
}

export const UNKNOWN_MODEL = "unknown";

async function arrivalOf(tx: Transaction, caller: Caller | undefined): Promise<Arrival | undefined> {
  return caller && { ...caller, agent: await loadAgent(tx, caller.credential.agent_id) };
}

/** Without a proof, another name on a bound connection is another agent: a subagent, or a second chat. */
async function recognise(
  tx: Transaction,
  { name, model_type }: OnboardRequest,
  identities: ConnectionIdentities,
): Promise<Arrival | undefined> {
  const bound = await arrivalOf(tx, boundCaller(identities));
  if (name === undefined || bound?.agent.state.name === name) return bound;
  const agent = await findAgentByAlias(tx, ["name", name, model_type ?? UNKNOWN_MODEL]);
  if (agent) return { agent, credential: await credentialOf(tx, agent.id, "weak"), source: "fingerprint" };
  return bound?.agent.state.unnamed ? bound : undefined;
}

/** The halted agent that a new identity would otherwise leave behind. The gravest counts, then the youngest. */
async function haltedPredecessor(
  tx: Transaction,
  name: string,
  identities: ConnectionIdentities,
  proven?: Agent,
): Promise<Agent | undefined> {
  const halted = proven?.state.halt ? [proven] : [];
  const namesakes = new Set(await uuidsNamed(tx, name, HALTED));
  for (const uuid of identities.keys().filter((uuid) => namesakes.has(uuid))) {
    const agent = await loadAgent(tx, uuid);
    if (agent.state.halt && agent.state.name === name) halted.push(agent);
  }
  return halted.findLast(({ state }) => state.halt?.verdict === "reject") ?? halted.at(-1);
}

/** A hook or a first task can only make a name up, so the agent takes the one that it gives. */
async function withNameGiven(tx: Transaction, { agent, source }: Arrival, request: OnboardRequest): Promise<Agent> {
  const { name = agent.state.name, model_type = agent.state.model_type } = request;
  const isUnchanged = name === agent.state.name && model_type === agent.state.model_type;
  if (isUnchanged || (source !== "host_session" && !agent.state.unnamed)) return agent;
  if (agent.state.unnamed) await assignAliasIfFree(tx, ["name", name, model_type], agent.id);
  return await appendAgentEvent(tx, agent, { kind: "named", name, model_type });
}

/** Resumes the agent that the request proves or names, or else creates one. */
export async function onboard(
  tx: Transaction,
  request: OnboardRequest,
  identities: ConnectionIdentities,
): Promise<Arrival> {
  const { force_new, parent_agent_id } = request;
  const proven = await arrivalOf(tx, await provenCaller(tx, request));
  const known = force_new ? undefined : proven ?? await recognise(tx, request, identities);
  if (known && (parent_agent_id === undefined || known.agent.state.ancestors[0] === parent_agent_id)) {
    const named = await withNameGiven(tx, known, request);
    return { ...known, agent: await appendAgentEvent(tx, named, { kind: "presence", presence: "active" }) };
  }

  const { name, model_type = UNKNOWN_MODEL } = request;
  if (name === undefined) {
    throw new Refusal("INVALID_ARGUMENTS", "name: a new identity needs one", { fields: ["name"] });
  }
  const namedParent = parent_agent_id === undefined ? undefined : await loadAgent(tx, parent_agent_id);
  const namesake = known?.agent.state.name === name ? known.agent : undefined;
  // A halted agent becomes the parent whatever the request says, so that onboarding again sheds no halt.
  const halted = await haltedPredecessor(tx, name, identities, proven?.agent ?? namesake);
  // Whatever a host session creates is its child.
  const isHostSession = proven?.source === "host_session" || proven?.agent.state.host !== undefined;
  const hostAgent = isHostSession ? proven?.agent : undefined;
  const parent = halted ?? namedParent ?? hostAgent;
  const company = [...proven ? [proven.agent] : [], ...await companyOf(tx, identities)];
  const agent = await createAgent(tx, { name, model_type }, ["name", name, model_type], parent, company);
  return { agent, credential: await credentialOf(tx, agent.id, "strong"), source: "new" };
}
