import { deliveredChecksSentence } from "../../../domain/missions/delivered_checks.ts";
import type { Fact } from "../../../domain/missions/events.ts";
import { loadMission } from "../../../domain/missions/journal.ts";
import { withStanding } from "../../../domain/missions/work_queries.ts";
import { VERIFIER_NAMES } from "../../../domain/missions/explanation.ts";
import { capitalised } from "../../../platform/wording.ts";
import { workAsMarkdown } from "../../../report/markdown.ts";
import { overviewOf } from "../../../workflows/missions/overview.ts";
import { type Authority, type StoryEntry, storyOf } from "../../../workflows/missions/story.ts";
import { sinceDelivery } from "../../../workflows/receipts/since_delivery.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand, UsageError } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { columns, JSON_OPTION, localTime, print, printJson, styled } from "../../output.ts";
import { styledStanding } from "./wording.ts";

/** An agent's name is in quotes and its text behind a bar, so that neither can pass for a person's entry. */
function entryLines({ at, who, agent_id, did, text, check_states }: StoryEntry): string[] {
  const time = typeof at === "string" ? localTime(at) : String(at ?? "");
  const name = agent_id ? JSON.stringify(who) : capitalised(who);
  const quotation = text ? text.split(/\r?\n/).map((line) => `    ${styled("faint", "|")} ${line}`) : [];
  const checks = check_states ? [`    ${deliveredChecksSentence(check_states)}`] : [];
  return [`${styled("faint", time)}  ${name} ${did}`.trim(), ...quotation, ...checks];
}

const AUTHORITY_NAMES: Partial<Record<Fact, string>> = { requested: "Requested", budget: "Budget" };

function authorityRow({ fact, value, given_by }: Authority): string[] {
  const giver = given_by === "self"
    ? styled("warning", "which the worker gave itself")
    : `given by ${VERIFIER_NAMES[given_by]}`;
  return [AUTHORITY_NAMES[fact] ?? fact, `${value}, ${giver}`];
}

export const command = defineCommand({
  operands: ["ID"],
  options: { markdown: { help: "Print it for a pull request" }, ...LOCATION_OPTIONS, ...JSON_OPTION },
  details: "Its state, who verified it, and its story in order.",
  example: "fix-login",
  async run(values, [id]) {
    if (values.markdown && values.json) throw new UsageError("Give --markdown or --json, not both");
    const { work, story, since } = await withWorkspace(findLocation(values), async ({ store, setup }) => {
      const { work, story } = await store.read(async (tx) => ({
        work: await withStanding(tx, await loadMission(tx, id as string)),
        story: await storyOf(tx, id as string),
      }));
      const accepted = work.standing.verified_by ? story.findLast(({ checks }) => checks)?.checks ?? [] : [];
      // This reads every file of the project, so only the form that leaves this machine pays for it.
      return {
        work,
        story,
        since: values.markdown ? await sinceDelivery(store, setup.root, work, accepted) : undefined,
      };
    });
    if (values.markdown) return print(workAsMarkdown(work, story, since));
    const overview = overviewOf(work);
    const authority = story.flatMap((entry) => entry.authority?.stands ? entry.authority : []);
    if (values.json) return printJson({ ...overview, authority: work.state.task ? undefined : authority, story });
    const facts = [
      ["ID", work.id],
      ["Title", overview.title],
      ["State", styledStanding(work.standing)],
      ["Reviewer", overview.reviewer === "self" ? "anybody" : VERIFIER_NAMES[overview.reviewer]],
      ["After", overview.after?.join(", ") ?? ""],
      ["Priority", String(overview.priority ?? "")],
      ["Project", overview.project ?? ""],
      ...authority.map(authorityRow),
    ];
    print(`${columns(facts.filter(([, value]) => value))}\n\n${story.flatMap(entryLines).join("\n")}`);
  },
});
