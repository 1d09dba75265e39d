import { MAX_QUANTITY } from "../../../domain/missions/limits.ts";
import { overviewOf } from "../../../workflows/missions/overview.ts";
import { actAsPerson } from "../../../workflows/tasks/person_acts.ts";
import { request } from "../../../workflows/tasks/request.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand, UsageError } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";
import { proseIn, styledStanding } from "./wording.ts";

function budgetIn(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= MAX_QUANTITY) return Number(text);
  throw new UsageError(`--budget must be a number of seconds from 0 to ${MAX_QUANTITY}`);
}

export const command = defineCommand({
  operands: ["ID", "STAGE"],
  options: {
    budget: { value: "SECONDS", help: "Its new total budget, with what is already spent" },
    note: { value: "TEXT", help: "Your reason; agents will see it" },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "For a mission with stages. What you give does not go stale, and only a person can change it.",
  example: "release-4 production --budget 900",
  async run(values, [id, stage]) {
    const budget = values.budget === undefined ? undefined : budgetIn(values.budget);
    const act = request(stage as string, budget, proseIn("--note", values.note));
    const { work, changed } = await withWorkspace(findLocation(values), (held) => actAsPerson(held, id as string, act));
    if (values.json) return printJson({ ...overviewOf(work), changed });
    const outcome = `"${id}" may go as far as "${stage}", and is ${styledStanding(work.standing)}.`;
    print(`${changed ? "Recorded." : "Nothing needed changing."} ${outcome}`);
  },
});
