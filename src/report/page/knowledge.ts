import { type Content, type Markup, markup } from "./markup.ts";
import type { Excerpt, NoteReport } from "../model.ts";
import { agentName, badge, emptyNotice, leftOutNotice, prose, timestamp } from "./parts.ts";

function noteCard({ summary, details, labels, status, author, updated_at }: NoteReport): Markup {
  return markup`<article><p><b>${prose(summary)}</b></p>${details && markup`<p>${prose(details)}</p>`}
    <p class="quiet">${badge(status)} ${prose(labels.join(" · "))}</p>
    <p class="quiet">by ${agentName(author)} · ${timestamp(updated_at)}</p></article>`;
}

export function knowledgeSection(notes: Excerpt<NoteReport>): Content {
  return notes.total === 0
    ? emptyNotice(markup`No notes yet. Agents share what they learn with <code>leave_note</code>.`)
    : [markup`<div class="notes">${notes.items.map(noteCard)}</div>`, leftOutNotice(notes, "older note")];
}
