import { calibrationChart } from "./calibration_chart.ts";
import { checkInCharts } from "./check_in_charts.ts";
import { type Content, type Markup, markup } from "./markup.ts";
import type { AgentReport, Excerpt, RiskLevels } from "../model.ts";
import {
  agentName,
  badge,
  emptyNotice,
  formatCount,
  formatNumber,
  leftOutNotice,
  prose,
  timeline,
  timestamp,
} from "./parts.ts";

function bucketNotice({ series }: AgentReport): Content {
  const size = series[0]?.count ?? 1;
  return size > 1 &&
    markup`<p class="quiet">Each point covers up to ${formatCount(size, "check-in")}:
      their worst risk, any guide or pause among them, and their mean state.</p>`;
}

function agentCard(agent: AgentReport, levels: RiskLevels): Markup {
  const { counts, episodes } = agent;
  return markup`<article>
    <header><h3>${agentName(agent)}</h3>${badge(agent.verdict)}
      <span class="quiet">${prose(agent.model_type)} · ${agent.status} · last seen ${
    timestamp(agent.last_seen_at)
  }</span>
    </header>
    <p class="quiet">Risk ${agent.risk} · ${formatCount(counts.check_ins, "check-in")} ·
      ${formatCount(counts.outcomes, "outcome")} (${formatNumber(counts.observed_outcomes)} observed by others) ·
      ${formatCount(counts.tool_calls, "tool call")}</p>
    ${agent.reasons.map((reason) => markup`<p>${prose(reason)}</p>`)}
    ${agent.conditions.map((condition) => markup`<p><b>Condition:</b> ${prose(condition)}</p>`)}
    <div class="charts">${checkInCharts(agent.series, levels)}${calibrationChart(agent.calibration)}</div>
    ${bucketNotice(agent)}
    ${episodes.total > 0 && markup`<h4>Pauses, resumes and reviews</h4>`}
    ${episodes.total > 0 && [leftOutNotice(episodes, "earlier event"), timeline(episodes.items)]}
  </article>`;
}

export function agentsSection(agents: Excerpt<AgentReport>, levels: RiskLevels): Content {
  return agents.total === 0
    ? emptyNotice(markup`No agents yet. One appears here once it calls <code>onboard</code>.`)
    : [agents.items.map((agent) => agentCard(agent, levels)), leftOutNotice(agents, "more agent")];
}
