import { clip } from "../../platform/text.ts";
import { type Content, type Markup, markup } from "./markup.ts";
import type { AgentLabel, Excerpt, TimelineEntry } from "../model.ts";

const MAX_PROSE_CHARS = 400;
const SHOWN_UUID_CHARS = 8;

const TONES = {
  good: ["proceed", "complete", "independent", "accepted", "ok", "recorded", "resolved"],
  warn: ["guide", "reconcile", "repair", "self_reported", "needs-work", "unknown", "uncertain", "disputed"],
  bad: ["pause", "reject", "escalate", "escalated", "failed"],
};

function toneOf(status: string | undefined): string {
  return Object.entries(TONES).find(([, statuses]) => status && statuses.includes(status))?.[0] ?? "plain";
}

export function badge(status: string | undefined): Content {
  return status && markup`<span class="badge ${toneOf(status)}">${status.replaceAll("_", " ")}</span>`;
}

export function formatNumber(count: number): string {
  return count.toLocaleString("en-US");
}

export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** An agent's words, isolated so that their direction cannot reorder ours. */
export function prose(text: string): Markup {
  return markup`<bdi>${clip(text, MAX_PROSE_CHARS)}</bdi>`;
}

/** Anyone may take any name, so a part of the UUID goes with it. */
export function agentName({ name, uuid }: AgentLabel): Markup {
  return markup`${prose(name)} <code class="quiet">${uuid.slice(0, SHOWN_UUID_CHARS)}</code>`;
}

export function timestamp(at: string | number): Markup {
  return typeof at === "number"
    ? markup`<span>tick ${at}</span>`
    : markup`<time datetime="${at}">${at.slice(0, 19).replace("T", " ")}</time>`;
}

export function emptyNotice(advice: Content): Markup {
  return markup`<p class="empty">${advice}</p>`;
}

export function leftOutNotice({ items, total }: Excerpt<unknown>, noun: string): Content {
  return total > items.length &&
    markup`<p class="quiet left-out">Left out: ${formatCount(total - items.length, noun)}.
      <code>journal export</code> has them all.</p>`;
}

export function timeline(entries: TimelineEntry[]): Markup {
  const rows = entries.map(({ at, title, status, text, by }) =>
    markup`<li class="${toneOf(status)}"><div class="quiet">${timestamp(at)}</div>
      <div><b>${prose(title)}</b> ${badge(status)}${text && markup`<p>${prose(text)}</p>`}</div>
      <div class="quiet">${by && markup`by ${agentName(by)}`}</div></li>`
  );
  return markup`<ol class="timeline">${rows}</ol>`;
}
