import { calibrationChart } from "./calibration_chart.ts";
import { checkInCharts } from "./check_in_charts.ts";
import { type Content, type Markup, markup } from "./markup.ts";
import type { AgentReport, Excerpt, RiskLevels } from "../model.ts";
import { badge, counted, empty, grouped, leftOut, prose, timeline, when, who } from "./parts.ts";

function bucketNote({ series }: AgentReport): Content {
  const size = series[0]?.count ?? 1;
  return size > 1 &&
    markup`<p class="quiet">Each point covers up to ${counted(size, "check-in")}:
      their worst risk, any guide or pause among them, and their mean state.</p>`;
}

function agentCard(agent: AgentReport, levels: RiskLevels): Markup {
  const { counts, episodes } = agent;
  return markup`<article>
    <header><h3>${who(agent)}</h3>${badge(agent.verdict)}
      <span class="quiet">${prose(agent.model_type)} · ${agent.status} · last seen ${when(agent.last_seen_at)}</span>
    </header>
    <p class="quiet">Risk ${agent.risk} · ${counted(counts.check_ins, "check-in")} ·
      ${counted(counts.outcomes, "outcome")} (${grouped(counts.observed_outcomes)} observed by others) ·
      ${counted(counts.tool_calls, "tool call")}</p>
    ${agent.reasons.map((reason) => markup`<p>${prose(reason)}</p>`)}
    ${agent.conditions.map((condition) => markup`<p><b>Condition:</b> ${prose(condition)}</p>`)}
    <div class="charts">${checkInCharts(agent.series, levels)}${calibrationChart(agent.calibration)}</div>
    ${bucketNote(agent)}
    ${episodes.total > 0 && markup`<h4>Pauses, resumes and reviews</h4>`}
    ${episodes.total > 0 && [leftOut(episodes, "earlier event"), timeline(episodes.items)]}
  </article>`;
}

export function agentsSection(agents: Excerpt<AgentReport>, levels: RiskLevels): Content {
  return agents.total === 0
    ? empty(markup`No agents yet. One appears here once it calls <code>onboard</code>.`)
    : [agents.items.map((agent) => agentCard(agent, levels)), leftOut(agents, "more agent")];
}
