import type { Setup } from "../../config/setup.ts";
import { haltStatus } from "../../domain/governance/verdict.ts";
import { OPEN_REVIEW, reviewStreams } from "../../domain/governance/review_stream.ts";
import type { Transaction } from "../../store/store.ts";
import { eachKeySeenUntil } from "../../store/stream_lookup.ts";
import { eachStream, loadStreams } from "../../store/streams.ts";
import { cursorNumber, fitting } from "../../tools/paging.ts";
import { ACTIVE, agentStreams, HALTED } from "../agents/agent_stream.ts";
import { type ReviewSummary, reviewSummary } from "../recovery/review_views.ts";
import { eachUnfinishedWork } from "./unfinished_work.ts";

export interface StuckAgent {
  uuid: string;
  name: string;
  reason: string;
  age_minutes: number;
  /** The mission's ID or the operation's reference, when that is what is stuck. */
  work_id?: string;
}

/** An entry before its agent's name, if that is not at hand, has been read. */
interface Suspect {
  uuid: string;
  name?: string;
  reason: string;
  since: number;
  work_id?: string;
}

/** More than fit in a page, even with names of one letter, so that a further page is always noticed. */
const MOST_ENTRIES_READ = 240;

/** Halted agents at any age, then those with work left unfinished, then those that have been silent since `until`. */
async function* eachSuspect(tx: Transaction, until: number): AsyncGenerator<Suspect> {
  for await (const { id, state: { name, halt } } of eachStream(tx, agentStreams, HALTED)) {
    if (halt) yield { uuid: id, name, reason: haltStatus(halt), since: halt.since };
  }
  const listed = new Set<string>();
  for await (const { kind, id, owner, since, abandoned } of eachUnfinishedWork(tx)) {
    if (!owner || (!abandoned && since > until)) continue;
    listed.add(owner);
    yield { uuid: owner, reason: kind, since, work_id: id };
  }
  for await (const { id, name, seen_at } of eachKeySeenUntil(tx, agentStreams, ACTIVE, until)) {
    if (!listed.has(id)) yield { uuid: id, name, reason: "silent", since: seen_at };
  }
}

/** The entries that follow the skipped ones: all of them, or more than a page holds. */
async function stuckAgents(tx: Transaction, maxAgeMinutes: number, skipped: number): Promise<StuckAgent[]> {
  const now = await tx.now();
  const suspects: Suspect[] = [];
  let place = 0;
  for await (const suspect of eachSuspect(tx, now - maxAgeMinutes * 60)) {
    if (place++ >= skipped && suspects.push(suspect) === MOST_ENTRIES_READ) break;
  }
  const nameless = suspects.filter(({ name }) => name === undefined).map(({ uuid }) => uuid);
  const names = new Map((await loadStreams(tx, agentStreams, nameless)).map(({ id, state }) => [id, state.name]));
  return suspects.map(({ uuid, name, reason, since, work_id }) => ({
    uuid,
    name: name ?? names.get(uuid) ?? uuid,
    reason,
    age_minutes: Math.max(0, Math.round((now - since) / 60 * 10) / 10),
    work_id,
  }));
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
  if (afterReviews < reviews.length) return { stuck_agents: [], open_reviews, next_cursor: String(afterReviews) };
  const stuck = await stuckAgents(tx, maxAgeMinutes, afterReviews - reviews.length);
  const stuck_agents = fitting(stuck);
  const hasMore = stuck_agents.length < stuck.length;
  return { stuck_agents, open_reviews, next_cursor: hasMore ? String(afterReviews + stuck_agents.length) : undefined };
}
