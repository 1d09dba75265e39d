import { type Agent, agentStreams } from "../../workflows/agents/agent_stream.ts";
import { agentSummary } from "../../workflows/agents/summary.ts";
import { calibrationOf } from "../../domain/governance/calibration.ts";
import { standingOf } from "../../workflows/verdicts/standing.ts";
import type { AgentReport, Excerpt } from "../model.ts";
import { policyOf } from "../../config/policy.ts";
import type { Setup } from "../../config/setup.ts";
import type { Transaction } from "../../store/store.ts";
import { eachStream, readEvents } from "../../store/streams.ts";
import { type Episode, isEpisode, timelineEntryOf } from "./episodes.ts";
import { mapExcerpt, urgentThenLatest } from "./excerpts.ts";
import { CheckInSeries } from "./series.ts";

const MAX_AGENTS = 30;
const MAX_EPISODES = 20;
const EVENTS_PER_PAGE = 500;

async function agentReport(tx: Transaction, agent: Agent, setup: Setup): Promise<AgentReport> {
  const { counts, calibration } = agent.state;
  const series = new CheckInSeries(counts.check_ins);
  const episodes: Excerpt<Episode> = { items: [], total: 0 };
  for (let position = 0; position < agent.length; position += EVENTS_PER_PAGE) {
    for (const { event } of await readEvents(tx, agentStreams, agent.id, position, EVENTS_PER_PAGE)) {
      series.add(event);
      if (!isEpisode(event)) continue;
      episodes.total++;
      episodes.items.push(event);
      if (episodes.items.length > MAX_EPISODES) episodes.items.shift();
    }
  }
  const { verdict, metrics, reasons, conditions } = standingOf(agent, setup);
  return {
    ...agentSummary(agent),
    verdict,
    risk: metrics.risk_score,
    reasons,
    conditions,
    counts,
    series: series.buckets,
    episodes: await mapExcerpt(episodes, (episode) => timelineEntryOf(tx, episode, policyOf(setup.settings.policy))),
    calibration: calibrationOf(calibration),
  };
}

export async function agentReports(tx: Transaction, setup: Setup): Promise<Excerpt<AgentReport>> {
  const chosen = await urgentThenLatest(
    eachStream(tx, agentStreams),
    MAX_AGENTS,
    ({ state }) => state.last_seen_at,
    ({ state }) => state.halt !== undefined && state.presence !== "archived",
  );
  return await mapExcerpt(chosen, (agent) => agentReport(tx, agent, setup));
}
