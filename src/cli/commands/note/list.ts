import type { NoteView } from "../../../domain/knowledge/views.ts";
import { pageOfProject } from "../../../workflows/knowledge/project_notes.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand, UsageError } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";
import { FILTER_OPTIONS, PROJECT_OPTION, projectIn, tagsIn } from "./options.ts";
import { tableOfNotes } from "./wording.ts";

const SHOWN_ROWS = 50;

export const command = defineCommand({
  options: {
    ...FILTER_OPTIONS,
    ...PROJECT_OPTION,
    "all-projects": { help: "The notes of every project" },
    all: { help: `Show more than the newest ${SHOWN_ROWS}. JSON always has all` },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "The project's notes and those of no project, newest first.",
  example: "--status open",
  async run(values) {
    if (values.project && values["all-projects"]) throw new UsageError("Give --project or --all-projects, not both");
    const project = values["all-projects"] ? undefined : projectIn(values.project);
    const filters = { status: values.status, tags: tagsIn(values.tag) };
    const limit = values.all || values.json ? Infinity : SHOWN_ROWS;
    const notes = await withWorkspace(findLocation(values), ({ store }) =>
      store.read(async (tx) => {
        const found: NoteView[] = [];
        let cursor: string | undefined;
        do {
          const page = await pageOfProject(tx, project, filters, cursor);
          found.push(...page.discoveries);
          cursor = page.next_cursor;
        } while (cursor !== undefined && found.length <= limit);
        return found;
      }));
    if (values.json) return printJson({ discoveries: notes, count: notes.length });
    if (notes.length === 0) {
      return print(project ? `There are none for ${project}. Try --all-projects, or note add.` : "There are none.");
    }
    print(tableOfNotes(notes.slice(0, limit)));
    if (notes.length > limit) print("There are more. Use --all, or note search.");
  },
});
