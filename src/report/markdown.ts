// A piece of work for a pull request. Whatever an agent wrote is code there: as prose it could hold links, mention
// people or close issues, and no escape stops the last two.
import type { Weakening } from "../config/rules.ts";
import { CHECK_STATE_WORDS } from "../domain/missions/delivered_checks.ts";
import type { DeliveredCheck, PassedCheck } from "../domain/missions/events.ts";
import { SHOWN_DIGEST_CHARS } from "../domain/missions/draft.ts";
import type { Work } from "../domain/missions/work_queries.ts";
import { isoTime } from "../platform/clock.ts";
import { capitalised } from "../platform/wording.ts";
import { overviewOf, standingInWords } from "../workflows/missions/overview.ts";
import type { StoryEntry } from "../workflows/missions/story.ts";

const SHOWN_DELIVERIES = 10;

/** Longer than any run of backticks in the text, so that the text cannot end it. */
function fenceFor(text: string, least: number): string {
  return "`".repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)));
}

function span(text: string): string {
  const [line, fence] = [text.replace(/\s+/g, " ").trim(), fenceFor(text, 1)];
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

function block(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}text\n${text.replace(/\r\n?/g, "\n")}\n${fence}`;
}

/** In UTC, because its readers may be anywhere. */
function onDay(at: StoryEntry["at"]): string {
  return typeof at === "string" ? ` on ${at.slice(0, 16).replace("T", " at ")} UTC` : "";
}

function told({ who, agent_id, did, at, text }: StoryEntry): string[] {
  const sentence = `${agent_id ? `The agent ${span(who)}` : capitalised(who)} ${did},${onDay(at)}`.replace(/,$/, "");
  return text ? [`${sentence}:`, block(text)] : [`${sentence}.`];
}

function testsCaveat(weakened: Weakening[] = []): string {
  const tests = weakened.map(({ file, what }) => `${span(file)} (${what})`).join(", ");
  return tests && ` **Tests that were weakened:** ${tests}`;
}

function checkLine({ name, at, files_digest, weakened }: PassedCheck): string {
  const files = `on the files with the digest ${span(files_digest.slice(0, SHOWN_DIGEST_CHARS))}`;
  return `- ${span(name)} passed${onDay(isoTime(at))}, ${files}.${testsCaveat(weakened)}`;
}

function deliveredCheckLine({ name, state, weakened, project }: DeliveredCheck): string {
  const words = state === "passed" ? CHECK_STATE_WORDS[state] : `**${CHECK_STATE_WORDS[state]}**`;
  return `- ${span(name)}${project ? ` in ${span(project)}` : ""} ${words}.${testsCaveat(weakened)}`;
}

/** A receipt of the checks names their runs, so it says more than the delivery does. */
function checksIn(story: StoryEntry[]): string[] {
  const passed = story.findLast((entry) => entry.checks)?.checks ?? [];
  if (passed.length > 0) return [passed.map(checkLine).join("\n")];
  const states = story.findLast((entry) => entry.check_states)?.check_states;
  if (states) return ["When it was finished:", states.map(deliveredCheckLine).join("\n")];
  return ["No passing check is on record for this work."];
}

function deliveriesIn(story: StoryEntry[]): string[] {
  const all = story.filter(({ kind }) => kind === "delivered");
  const earlier = all.length - SHOWN_DELIVERIES;
  if (all.length === 0) return ["No delivery is on record."];
  return [
    ...earlier > 0 ? [`Earlier deliveries not shown: ${earlier}.`] : [],
    ...all.slice(-SHOWN_DELIVERIES).flatMap(told),
  ];
}

export function workAsMarkdown(work: Work, story: StoryEntry[]): string {
  const { title, kind, details } = overviewOf(work);
  // What was said before the latest attempt began was said of other work.
  const latest = story.slice(story.findLastIndex((entry) => entry.kind === "began") + 1);
  const receipts = latest.filter((entry) => entry.kind === "accepted" || entry.kind === "objected");
  return [
    `### ${span(title)}`,
    `The ${kind} ${span(work.id)} is **${standingInWords(work.standing)}**.`,
    ...details ? ["#### What was asked", block(details)] : [],
    "#### What was done",
    ...deliveriesIn(story),
    "#### Who verified it",
    ...receipts.length > 0 ? receipts.flatMap(told) : ["Nobody has."],
    "#### Checks",
    ...checksIn(latest),
  ].join("\n\n");
}
