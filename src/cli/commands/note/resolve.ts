import { PERSON_AUTHOR } from "../../../domain/knowledge/events.ts";
import { loadNote, updateNote } from "../../../domain/knowledge/notes.ts";
import { noteView } from "../../../domain/knowledge/views.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";

export const command = defineCommand({
  operands: ["ID"],
  options: { ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: "It leaves the briefing, and can still be found. A note that is neither open nor disputed stays as it is.",
  example: "note-mjv0b1c2-5f3a9d10",
  async run(values, [id]) {
    const note = await withWorkspace(findLocation(values), ({ store }) =>
      store.write(async (tx) => {
        const before = await loadNote(tx, id as string);
        if (!["open", "disputed"].includes(before.state.status)) return before;
        return await updateNote(tx, PERSON_AUTHOR, before.id, { status: "resolved" });
      }));
    if (values.json) printJson({ discovery_id: note.id, discovery: noteView(note) });
    else print(`${note.id} is ${note.state.status}.`);
  },
});
