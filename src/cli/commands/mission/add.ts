import { resolve } from "node:path";
import { VERIFIERS } from "../../../domain/missions/events.ts";
import { MAX_DEPENDENCIES, MAX_PROJECT_CHARS } from "../../../domain/missions/limits.ts";
import type { MissionState } from "../../../domain/missions/state.ts";
import { withStanding } from "../../../domain/missions/work_queries.ts";
import { standingOfWork } from "../../../domain/missions/work_state.ts";
import { MAX_ID_CHARS } from "../../../platform/text.ts";
import { overviewOf } from "../../../workflows/missions/overview.ts";
import { addTask } from "../../../workflows/tasks/add_task.ts";
import { PERSON } from "../../../workflows/tasks/person_acts.ts";
import { placeOf } from "../../../workflows/tasks/projects.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand, UsageError } from "../../command.ts";
import { statement } from "../../statement.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";
import { proseIn, styledStanding, titleIn } from "./wording.ts";

function idIn(value: string): string {
  const id = statement("--id", value, MAX_ID_CHARS);
  if (/\p{Cc}/u.test(id)) throw new UsageError("--id must not hold control characters");
  return id;
}

/** A mistyped path must not become a label, because no session would ever be offered the task. */
function projectIn(value: string): string {
  const project = placeOf(resolve(value))?.project;
  if (project === undefined && /^[.~]|^([A-Za-z]:)?[/\\]/.test(value)) {
    throw new UsageError(`--project ${JSON.stringify(value)} is no folder here. Give one that is, or its bare name`);
  }
  return project ?? statement("--project", value, MAX_PROJECT_CHARS);
}

function isBygone(mission: MissionState): boolean {
  return ["done", "cancelled"].includes(standingOfWork(mission).state);
}

export const command = defineCommand({
  operands: ["TITLE"],
  options: {
    id: { value: "ID", help: "Its ID; by default one is made from the title" },
    details: { value: "TEXT", help: "More of what is wanted" },
    after: { value: "ID", multiple: true, help: "A mission that must be done first; may be repeated" },
    reviewer: { value: "WHO", choices: VERIFIERS, help: "The least that may complete it; person by default" },
    project: { value: "DIR", help: "Offer it only to sessions in this repository; by default, to all" },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "Agents are told of it when their session starts.",
  example: `"Fix the login redirect" --details "It loses the query string" --project .`,
  async run(values, [title]) {
    if ((values.after?.length ?? 0) > MAX_DEPENDENCIES) {
      throw new UsageError(`--after takes at most ${MAX_DEPENDENCIES} IDs`);
    }
    const request = {
      title: titleIn("TITLE", title) as string,
      details: proseIn("--details", values.details),
      mission_id: values.id && idIn(values.id),
      after: values.after,
      reviewer: values.reviewer,
      project: values.project && projectIn(values.project),
    };
    const adding = { voice: PERSON, defaults: { reviewer: "person" as const }, isBygone };
    const work = await withWorkspace(
      findLocation(values),
      ({ store }) => store.write(async (tx) => withStanding(tx, await addTask(tx, request, adding))),
      "work",
    );
    if (values.json) printJson(overviewOf(work));
    else print(`"${work.id}" is ${styledStanding(work.standing)}.`);
  },
});
