import type { Transaction } from "../../store/store.ts";
import { eachStream } from "../../store/streams.ts";
import { ACTIVE, type Agent, agentStreams, HALTED, loadAgent } from "../agents/agent_stream.ts";
import type { Unfinished } from "./unfinished_types.ts";
import { haltStatus } from "../agents/summary.ts";

export interface Stuck {
  uuid: string;
  name: string;
  reason: string;
  age_minutes: number;
  /** The mission's ID or the operation's reference, when that is what is stuck. */
  work_id?: string;
}

/** Halted agents at any age, then those with work left unfinished, then those that have been silent for too long. */
export async function stuckAgents(tx: Transaction, maxAgeMinutes: number, unfinished: Unfinished[]): Promise<Stuck[]> {
  const now = await tx.now();
  const stuck: Stuck[] = [];
  const add = ({ id, state }: Agent, reason: string, since: number, work_id?: string): void => {
    stuck.push({
      uuid: id,
      name: state.name,
      reason,
      age_minutes: Math.max(0, Math.round((now - since) / 6) / 10),
      work_id,
    });
  };
  const isOld = (since: number): boolean => now - since >= maxAgeMinutes * 60;
  for await (const agent of eachStream(tx, agentStreams, HALTED)) {
    const { halt } = agent.state;
    if (halt) add(agent, haltStatus(halt), halt.since);
  }
  for (const { kind, id, owner, since, abandoned } of unfinished) {
    if (owner && (abandoned || isOld(since))) add(await loadAgent(tx, owner), kind, since, id);
  }
  const listed = new Set(stuck.map(({ uuid }) => uuid));
  for await (const agent of eachStream(tx, agentStreams, ACTIVE)) {
    if (isOld(agent.state.last_seen_at) && !listed.has(agent.id)) {
      add(agent, "silent", agent.state.last_seen_at);
    }
  }
  return stuck;
}
