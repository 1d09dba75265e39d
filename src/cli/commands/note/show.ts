import type { NoteEvent } from "../../../domain/knowledge/events.ts";
import { loadNote, noteStreams } from "../../../domain/knowledge/notes.ts";
import { noteEventView, noteView } from "../../../domain/knowledge/views.ts";
import { isoTime } from "../../../platform/clock.ts";
import { readEvents } from "../../../store/streams.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { columns, JSON_OPTION, localTime, print, printJson, styled } from "../../output.ts";
import { authorInWords } from "./wording.ts";

function deedOf(event: NoteEvent): string {
  switch (event.kind) {
    case "stored":
      return "wrote it";
    case "updated": {
      const changes = Object.entries(event.changes);
      return `changed its ${changes.map(([field, to]) => field === "status" ? `status to ${to}` : field).join(", ")}`;
    }
    case "answered":
      return `answered it in ${event.other}`;
    case "superseded":
      return `replaced it with ${event.other}`;
  }
}

/** Behind a bar, so that a note's text cannot pass for a line of its history. */
function quotation(text: string): string {
  return text.split(/\r?\n/).map((line) => `  ${styled("faint", "|")} ${line}`).join("\n");
}

export const command = defineCommand({
  operands: ["ID"],
  options: { ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: "Its whole text, and who wrote and changed it. JSON also has its earlier versions.",
  example: "note-mjv0b1c2-5f3a9d10",
  async run(values, [id]) {
    const { note, events } = await withWorkspace(findLocation(values), ({ store }) =>
      store.read(async (tx) => {
        const note = await loadNote(tx, id as string);
        return { note, events: await readEvents(tx, noteStreams, note.id, 0, note.length) };
      }));
    if (values.json) {
      return printJson({ discovery_id: note.id, discovery: noteView(note), versions: events.map(noteEventView) });
    }
    const { summary, details, author, status, severity = "", discovery_type, tags, project = "" } = note.state;
    const facts = [
      ["ID", note.id],
      ["By", authorInWords(author)],
      ["Status", status],
      ["Severity", severity],
      ["Kind", discovery_type],
      ["Tags", tags.join(", ")],
      ["Project", project],
    ];
    const history = events.map((
      { event },
    ) => [localTime(isoTime(event.at)), `${authorInWords(event.by)} ${deedOf(event)}`]);
    const text = quotation(details ? `${summary}\n\n${details}` : summary);
    print([columns(facts.filter(([, value]) => value)), text, columns(history)].join("\n\n"));
  },
});
