import { type Content, markup } from "./markup.ts";
import type { AttentionItem, Excerpt } from "../model.ts";
import { emptyNotice, leftOutNotice, prose, timestamp } from "./parts.ts";

export function attentionSection(attention: Excerpt<AttentionItem>): Content {
  if (attention.total === 0) {
    return emptyNotice(
      "Nothing needs you: nothing is paused, interrupted, uncertain, in need of work or awaiting review.",
    );
  }
  const cards = attention.items.map(({ kind, title, summary, since, command }) =>
    markup`<article class="attention ${kind === "paused_agent" ? "bad" : "warn"}">
      <header><h3>${title}</h3><span class="quiet">since ${timestamp(since)}</span></header>
      <p>${prose(summary)}</p><pre>${command}</pre></article>`
  );
  return [cards, leftOutNotice(attention, "more item")];
}
