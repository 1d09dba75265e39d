import type { Setup } from "../../config/setup.ts";
import { haltStatus } from "../../domain/governance/recovery.ts";
import { OPEN_REVIEW, reviewStreams } from "../../domain/governance/review_stream.ts";
import type { Transaction } from "../../store/store.ts";
import { eachStream } from "../../store/streams.ts";
import { cursorNumber, fitting } from "../../tools/paging.ts";
import { ACTIVE, type Agent, agentStreams, HALTED, loadAgent } from "../agents/agent_stream.ts";
import { type ReviewSummary, reviewSummary } from "../recovery/review_views.ts";
import { findUnfinishedWork } from "./unfinished_work.ts";

export interface StuckAgent {
  uuid: string;
  name: string;
  reason: string;
  age_minutes: number;
  /** The mission's ID or the operation's reference, when that is what is stuck. */
  work_id?: string;
}

/** Halted agents at any age, then those with work left unfinished, then those that have been silent for too long. */
async function stuckAgents(tx: Transaction, maxAgeMinutes: number): Promise<StuckAgent[]> {
  const now = await tx.now();
  const stuck: StuckAgent[] = [];
  const add = ({ id, state }: Agent, reason: string, since: number, work_id?: string): void => {
    stuck.push({
      uuid: id,
      name: state.name,
      reason,
      age_minutes: Math.max(0, Math.round((now - since) / 60 * 10) / 10),
      work_id,
    });
  };
  const isOld = (since: number): boolean => now - since >= maxAgeMinutes * 60;
  for await (const agent of eachStream(tx, agentStreams, HALTED)) {
    const { halt } = agent.state;
    if (halt) add(agent, haltStatus(halt), halt.since);
  }
  for (const { kind, id, owner, since, abandoned } of await findUnfinishedWork(tx)) {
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

/** One page of the open reviews, newest first, and of the stuck agents. The cursor counts through both, in that order. */
export async function stuckPage(
  tx: Transaction,
  maxAgeMinutes: number,
  cursor: string | undefined,
  setup: Setup,
): Promise<{ stuck_agents: StuckAgent[]; open_reviews: ReviewSummary[]; next_cursor?: string }> {
  const skipped = cursorNumber(cursor);
  const now = await tx.now();
  const reviews = await Array.fromAsync(eachStream(tx, reviewStreams, OPEN_REVIEW));
  reviews.sort((a, b) => b.state.moved_at - a.state.moved_at);
  const open_reviews = fitting(reviews.slice(skipped).map((review) => reviewSummary(review, now, setup)));

  const afterReviews = skipped + open_reviews.length;
  const stuck = await stuckAgents(tx, maxAgeMinutes);
  const stuck_agents = afterReviews < reviews.length ? [] : fitting(stuck.slice(afterReviews - reviews.length));
  const next = afterReviews + stuck_agents.length;
  return { stuck_agents, open_reviews, next_cursor: next < reviews.length + stuck.length ? String(next) : undefined };
}
