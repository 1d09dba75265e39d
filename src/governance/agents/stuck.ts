import type { Transaction } from "../../store/store.ts";
import { eachStream } from "../../store/streams.ts";
import { ACTIVE, type Agent, agentStreams, HALTED } from "./journal.ts";

export interface Stuck {
  uuid: string;
  name: string;
  reason: string;
  age_minutes: number;
}

/** Halted agents at any age, then active ones that have been silent for too long. */
export async function stuckAgents(tx: Transaction, maxAgeMinutes: number): Promise<Stuck[]> {
  const now = await tx.now();
  const stuck: Stuck[] = [];
  const add = ({ id, state }: Agent, reason: string, since: number): void => {
    stuck.push({ uuid: id, name: state.name, reason, age_minutes: Math.max(0, Math.round((now - since) / 6) / 10) });
  };
  const isOld = (since: number): boolean => now - since >= maxAgeMinutes * 60;
  for await (const agent of eachStream(tx, agentStreams, HALTED)) {
    const { halt } = agent.state;
    if (halt) add(agent, halt.verdict === "pause" ? "paused" : "rejected", halt.since);
  }
  for await (const agent of eachStream(tx, agentStreams, ACTIVE)) {
    if (isOld(agent.state.last_seen_at)) add(agent, "silent", agent.state.last_seen_at);
  }
  return stuck;
}
