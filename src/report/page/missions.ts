import { type Content, type Markup, markup } from "./markup.ts";
import type { Excerpt, MissionReport } from "../model.ts";
import { badge, emptyNotice, formatNumber, leftOutNotice, prose, timeline } from "./parts.ts";

function missionCard(mission: MissionReport): Markup {
  const { id, objective, stages, stage, decision, verification, reason, budget, timeline: events } = mission;
  const steps = stages.map((name) =>
    markup`<li aria-current="${name === stage ? "step" : "false"}">${prose(name)}</li>`
  );
  return markup`<article>
    <header><h3>${prose(id)}</h3>${badge(decision)}${badge(verification)}<ol class="stages">${steps}</ol></header>
    <p>${prose(objective)}</p>
    <p class="quiet">${prose(reason)} Budget spent: ${formatNumber(budget.spent)} of ${formatNumber(budget.limit)}.</p>
    ${leftOutNotice(events, "earlier event")}
    ${events.total > 0 ? timeline(events.items) : emptyNotice("Nothing has been recorded for this mission yet.")}
  </article>`;
}

export function missionsSection(missions: Excerpt<MissionReport>): Content {
  return missions.total === 0
    ? emptyNotice(markup`No missions yet. An agent starts one with <code>template</code>, then <code>create</code>.`)
    : [missions.items.map(missionCard), leftOutNotice(missions, "more mission")];
}
