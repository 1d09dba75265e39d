import type { Setup } from "../../config/setup.ts";
import type { Verdict } from "../../domain/governance/events.ts";
import { type CallOutcome, outcomeOf, type ToolCall } from "../../domain/governance/evidence.ts";
import { isoTime } from "../../platform/clock.ts";
import type { Transaction } from "../../store/store.ts";
import { eachStreamSeenSince } from "../../store/stream_lookup.ts";
import { countStreams, eachStream, readEvents } from "../../store/streams.ts";
import { type Agent, agentStreams } from "../agents/agent_stream.ts";
import { type AgentSummary, agentSummary } from "../agents/summary.ts";
import { standingOf } from "./standing.ts";

const SHOWN_CALLS = 100;
/** Check-ins and other events lie between an agent's calls. */
const EVENTS_READ = 4 * SHOWN_CALLS;

export interface AgentOverview extends AgentSummary {
  verdict: Verdict;
  reasons: string[];
  tool_calls: number;
  paused_by_person: boolean;
  project?: string;
}

export interface ShownCall {
  tool: string;
  outcome: CallOutcome;
  at: string;
  seen_by: "hook" | "agent";
}

export function agentOverview(agent: Agent, setup: Setup): AgentOverview {
  const { verdict, reasons } = standingOf(agent, setup);
  const { counts: { tool_calls }, halt, place } = agent.state;
  const paused_by_person = halt?.by_person ?? false;
  return { ...agentSummary(agent), verdict, reasons, tool_calls, paused_by_person, project: place?.project };
}

/** Every agent, the most recently seen first. */
export async function agentOverviews(tx: Transaction, setup: Setup): Promise<AgentOverview[]> {
  const agents = await Array.fromAsync(eachStream(tx, agentStreams), (agent) => agentOverview(agent, setup));
  return agents.sort((a, b) => b.last_seen_at.localeCompare(a.last_seen_at));
}

/** The first of those, and how many agents there are in all. */
export async function latestAgentOverviews(
  tx: Transaction,
  setup: Setup,
  limit: number,
): Promise<{ agents: AgentOverview[]; total: number }> {
  const agents: AgentOverview[] = [];
  for await (const agent of eachStreamSeenSince(tx, agentStreams, 0)) {
    if (agents.push(agentOverview(agent, setup)) === limit) break;
  }
  return { agents, total: await countStreams(tx, agentStreams) };
}

function shownCall(call: ToolCall, seen_by: ShownCall["seen_by"]): ShownCall {
  return { tool: call.tool, outcome: outcomeOf(call), at: isoTime(call.at), seen_by };
}

/** An agent's latest tool calls, oldest first. One that finished in the background is shown once, as it ended. */
export async function latestCalls(tx: Transaction, { id, length }: Agent): Promise<ShownCall[]> {
  const calls = new Map<string, ShownCall>();
  for (const { position, event } of await readEvents(tx, agentStreams, id, length - EVENTS_READ, EVENTS_READ)) {
    if (event.kind === "tool_call") calls.set(event.call_id ?? `${position}`, shownCall(event.step, "hook"));
    if (event.kind !== "check_in") continue;
    event.steps.forEach((call, index) => calls.set(`${position}.${index}`, shownCall(call, "agent")));
  }
  return [...calls.values()].slice(-SHOWN_CALLS);
}
