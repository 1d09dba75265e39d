import { PERSON_AUTHOR, SEVERITIES } from "../../../domain/knowledge/events.ts";
import { MAX_DETAILS_CHARS, MAX_SUMMARY_CHARS } from "../../../domain/knowledge/limits.ts";
import { shareNote } from "../../../domain/knowledge/writing.ts";
import { nameOfProject } from "../../../workflows/projects/known_projects.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";
import { statement } from "../../statement.ts";
import { PROJECT_OPTION, projectIn, tagsIn } from "./options.ts";

export const command = defineCommand({
  operands: ["SUMMARY"],
  options: {
    details: { value: "TEXT", help: "The full text" },
    severity: { value: "LEVEL", choices: SEVERITIES, help: "Its weight in the briefing" },
    tag: { value: "TAG", multiple: true, help: "To find it by; may be repeated" },
    ...PROJECT_OPTION,
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "It is recorded as a person's. A session is told of its project's weightiest open notes when it starts.",
  example: `"Staging shares its database with the demo" --severity high`,
  async run(values, [summary]) {
    const content = {
      summary: statement("SUMMARY", summary, MAX_SUMMARY_CHARS),
      details: values.details && statement("--details", values.details, MAX_DETAILS_CHARS),
      severity: values.severity,
      tags: tagsIn(values.tag),
      project: projectIn(values.project),
    };
    const added = await withWorkspace(
      findLocation(values),
      ({ store }) =>
        store.write(async (tx) =>
          shareNote(tx, PERSON_AUTHOR, { ...content, project: await nameOfProject(tx, content.project) })
        ),
      "work",
    );
    if (values.json) printJson(added);
    else print(`Added ${added.discovery_id} to the project ${content.project}.`);
  },
});
