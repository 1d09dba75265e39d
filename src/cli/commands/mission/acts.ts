// The commands by which a person speaks of one mission or task.
import { followersOf } from "../../../domain/missions/work_queries.ts";
import { overviewOf } from "../../../workflows/missions/overview.ts";
import * as acts from "../../../workflows/tasks/person_acts.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { type Command, defineCommand, UsageError } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS, type LocationValues } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";
import { afterIn, PRIORITY_OPTION, priorityIn, proseIn, styledStanding, titleIn } from "./wording.ts";

const LISTED_FOLLOWERS = 10;

async function perform(
  values: LocationValues & { json?: boolean },
  id: string,
  act: acts.PersonAct,
  after?: string[],
): Promise<void> {
  const { work, changed, stranded } = await withWorkspace(findLocation(values), async (workspace) => {
    const done = await acts.actAsPerson(workspace, id, act, after);
    const { cancelled } = done.work.state;
    return {
      ...done,
      stranded: cancelled ? await workspace.store.read((tx) => followersOf(tx, id, LISTED_FOLLOWERS)) : [],
    };
  });
  if (values.json) {
    return printJson({ ...overviewOf(work), changed, stranded: stranded.length > 0 ? stranded : undefined });
  }
  print(`${changed ? "Recorded." : "Nothing needed changing."} "${id}" is ${styledStanding(work.standing)}.`);
  if (after) print(`It comes after ${work.state.task?.after.join(", ") || "nothing"}.`);
  if (stranded.length > 0) print(`These come after it, and cannot start until you amend them: ${stranded.join(", ")}.`);
}

function withNote(act: (note: string | undefined) => acts.PersonAct, details: string, example: string): Command {
  return defineCommand({
    operands: ["ID"],
    options: { note: { value: "TEXT", help: "Your reason; agents will see it" }, ...LOCATION_OPTIONS, ...JSON_OPTION },
    details,
    example,
    run: (values, [id]) => perform(values, id as string, act(proseIn("--note", values.note))),
  });
}

export const accept = withNote(acts.accept, "It is then done, and only a person can reopen it.", "fix-login");

export const reject = withNote(
  acts.reject,
  "It then needs work. Whoever starts it is given your note, and the repair comes back to you.",
  `fix-login --note "It still loses the query string"`,
);

export const cancel = withNote(acts.cancel, "No agent can start or finish it after that.", "fix-login");

export const release = withNote(
  acts.release,
  "Whoever starts it next is warned that some of it may have been done.",
  "fix-login",
);

export const amend = defineCommand({
  operands: ["ID"],
  options: {
    title: { value: "TEXT", help: "The new title" },
    details: { value: "TEXT", help: "The new details" },
    after: {
      value: "ID",
      multiple: true,
      help: "What it now comes after, in place of the earlier list; may be repeated",
    },
    "no-after": { help: "Let it wait for nothing" },
    priority: PRIORITY_OPTION,
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "The earlier text stays in its story.",
  example: `fix-login --details "Keep the fragment too"`,
  run(values, [id]) {
    if (values.after && values["no-after"]) throw new UsageError("Give --after or --no-after, not both");
    const changes = {
      title: titleIn("--title", values.title),
      details: proseIn("--details", values.details),
      after: values["no-after"] ? [] : afterIn(values.after),
      priority: priorityIn(values.priority),
    };
    if (Object.values(changes).every((value) => value === undefined)) {
      throw new UsageError("Give --title, --details, --after, --no-after or --priority");
    }
    return perform(values, id as string, acts.amend(changes), changes.after);
  },
});
