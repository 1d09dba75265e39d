import { MAX_QUERY_CHARS } from "../../../domain/knowledge/limits.ts";
import { MAX_PAGE_NOTES } from "../../../domain/knowledge/reading.ts";
import { searchFrom } from "../../../workflows/knowledge/project_notes.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand, UsageError } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";
import { statement } from "../../statement.ts";
import { FILTER_OPTIONS, PROJECT_OPTION, projectIn, tagsIn } from "./options.ts";
import { tableOfNotes } from "./wording.ts";

function limitIn(value: string): number {
  if (/^[1-9]\d*$/.test(value) && Number(value) <= MAX_PAGE_NOTES) return Number(value);
  throw new UsageError(`--limit must be a whole number from 1 to ${MAX_PAGE_NOTES}`);
}

export const command = defineCommand({
  operands: ["QUERY"],
  options: {
    limit: { value: "COUNT", help: "The most to show; 10 by default" },
    ...FILTER_OPTIONS,
    ...PROJECT_OPTION,
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "QUERY is plain words. The project's own notes come first, and then those of the others.",
  example: `"staging database"`,
  async run(values, [query]) {
    const text = statement("QUERY", query, MAX_QUERY_CHARS);
    const project = projectIn(values.project);
    const filters = { status: values.status, tags: tagsIn(values.tag) };
    const limit = values.limit === undefined ? undefined : limitIn(values.limit);
    const found = await withWorkspace(
      findLocation(values),
      ({ store }) => store.read((tx) => searchFrom(tx, project, text, filters, limit)),
    );
    if (values.json) return printJson(found);
    if (found.count === 0) return print("No note matches.");
    if (found.matched === "some_words") print("No note has every word. These have some.");
    print(tableOfNotes(found.discoveries));
  },
});
