import { loadWork, type Work } from "../../domain/missions/work_queries.ts";
import type { Transaction } from "../../store/store.ts";
import { readEvents } from "../../store/streams.ts";
import { type Agent, agentStreams } from "../agents/agent_stream.ts";

/** Most of an agent's events are tool calls. */
const EVENTS_READ = 400;
const MOST_FINISHED = 5;

/** What an agent has delivered lately and need not touch again, the latest first. */
export async function justFinishedBy(tx: Transaction, agent: Agent): Promise<Work[]> {
  const events = await readEvents(tx, agentStreams, agent.id, agent.length - EVENTS_READ, EVENTS_READ);
  const ended = events.flatMap(({ event }) => event.kind === "attempt_ended" ? event.mission ?? [] : []).reverse();
  // Its latest mission is known however many calls have followed it.
  const ids = [...new Set([...ended, agent.state.latest_mission ?? []].flat())].slice(0, 2 * MOST_FINISHED);
  const works = await loadWork(tx, ids.map((id) => ({ id })));
  return works.filter(({ state: { last_attempt }, standing: { state } }) =>
    (state === "done" || state === "in_review") && last_attempt?.worker?.uuid === agent.id && !last_attempt.given_up
  ).slice(0, MOST_FINISHED);
}
