// A piece of work for a pull request.
import { CHECK_STATE_WORDS } from "../domain/missions/delivered_checks.ts";
import type { DeliveredCheck, PassedCheck } from "../domain/missions/events.ts";
import { SHOWN_DIGEST_CHARS } from "../domain/missions/draft.ts";
import type { Work } from "../domain/missions/work_queries.ts";
import { isoTime } from "../platform/clock.ts";
import { capitalised } from "../platform/wording.ts";
import { overviewOf, standingInWords } from "../workflows/missions/overview.ts";
import type { StoryEntry } from "../workflows/missions/story.ts";
import type { SinceDelivery } from "../workflows/receipts/since_delivery.ts";
import { block, span } from "./markdown_text.ts";
import { checkFacts, receiptAsMarkdown } from "./receipt_markdown.ts";

const SHOWN_DELIVERIES = 10;

/** In UTC, because its readers may be anywhere. */
function onDay(at: StoryEntry["at"]): string {
  return typeof at === "string" ? ` on ${at.slice(0, 16).replace("T", " at ")} UTC` : "";
}

function told({ who, agent_id, did, at, text }: StoryEntry): string[] {
  const sentence = `${agent_id ? `The agent ${span(who)}` : capitalised(who)} ${did},${onDay(at)}`.replace(/,$/, "");
  return text ? [`${sentence}:`, block(text)] : [`${sentence}.`];
}

function checkLine({ name, at, files_digest, weakened }: PassedCheck, delivered: DeliveredCheck | undefined): string {
  const files = `on the files with the digest ${span(files_digest.slice(0, SHOWN_DIGEST_CHARS))}`;
  return `- ${span(name)} passed${onDay(isoTime(at))}, ${files}.${checkFacts({ ...delivered, weakened })}`;
}

function deliveredCheckLine(check: DeliveredCheck): string {
  const { name, state, project } = check;
  const words = state === "passed" ? CHECK_STATE_WORDS[state] : `**${CHECK_STATE_WORDS[state]}**`;
  return `- ${span(name)}${project ? ` in ${span(project)}` : ""} ${words}.${checkFacts(check)}`;
}

/** A receipt of the checks names their runs, so it says more than the delivery does. */
function checksIn(story: StoryEntry[]): string[] {
  const passed = story.findLast((entry) => entry.checks)?.checks ?? [];
  const states = story.findLast((entry) => entry.check_states)?.check_states;
  if (passed.length > 0) {
    return [passed.map((check) => checkLine(check, states?.find(({ run }) => run === check.run))).join("\n")];
  }
  if (states) return ["When it was finished:", states.map(deliveredCheckLine).join("\n")];
  return ["No passing check is on record for this work."];
}

function changeInWords({ hasChanged }: SinceDelivery): string {
  if (hasChanged === undefined) return "Its project cannot be read here, so **the files may have changed since**.";
  if (!hasChanged) return "The files are still those that it was finished with.";
  return "**The files have changed since it was finished**, so that says nothing of the present ones.";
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

export function workAsMarkdown(work: Work, story: StoryEntry[], since?: SinceDelivery): string {
  const { title, kind, details } = overviewOf(work);
  // What was said before the latest attempt began was said of other work.
  const latest = story.slice(story.findLastIndex((entry) => entry.kind === "began") + 1);
  const receipts = latest.filter((entry) => entry.kind === "accepted" || entry.kind === "objected");
  return [
    `### ${span(title)}`,
    `The ${kind} ${span(work.id)} is **${standingInWords(work.standing)}**.${since ? ` ${changeInWords(since)}` : ""}`,
    ...details ? ["#### What was asked", block(details)] : [],
    "#### What was done",
    ...deliveriesIn(story),
    "#### Who verified it",
    ...receipts.length > 0 ? receipts.flatMap(told) : ["Nobody has."],
    "#### Checks",
    ...checksIn(latest),
    ...since?.receipts.length ? ["#### The present files", ...since.receipts.flatMap(receiptAsMarkdown)] : [],
  ].join("\n\n");
}
