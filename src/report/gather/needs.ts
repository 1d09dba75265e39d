// What `status` lists, the most urgent first.
import { isOwnTime } from "../../domain/missions/clocks.ts";
import { capitalised } from "../../platform/wording.ts";
import { attentionOf } from "../../workflows/attention/attention.ts";
import { type Attention, ATTENTION_TITLES } from "../../workflows/attention/attention_item.ts";
import { stateInWords } from "../../workflows/missions/overview.ts";
import type { Kind, Need, Report } from "../model.ts";
import { commandOf } from "./commands.ts";
import { inPlainWords } from "./plain_words.ts";
import type { Gathering } from "./source.ts";

const MAX_NEEDS = 2000;

/** What may have changed the world comes first, then what only a person can move. Any other kind follows these. */
const URGENCY: Attention["kind"][] = [
  "uncertain_operation",
  "awaiting_person",
  "paused_agent",
  "escalated",
  "open_review",
];

const SUBJECTS: Partial<Record<Attention["kind"], Kind>> = {
  paused_agent: "agents",
  open_review: "reviews",
  uncertain_operation: "operations",
};

export function subjectOf({ kind, id }: Attention): Need["subject"] {
  return { kind: SUBJECTS[kind] ?? "work", id };
}

/** Where a need is no more than a state of work, it has that state's name. */
export function titleOfNeed(kind: Attention["kind"]): string {
  return kind === "needs_work" ? capitalised(stateInWords(kind)) : ATTENTION_TITLES[kind];
}

function needOf(attention: Attention): Need {
  const { kind, summary, since, choices } = attention;
  const seconds = Date.parse(since) / 1000;
  return {
    kind,
    title: titleOfNeed(kind),
    summary: kind === "paused_agent" || kind === "needs_work" ? inPlainWords(summary) : summary,
    since: isOwnTime(seconds) ? undefined : seconds,
    subject: subjectOf(attention),
    commands: choices.map(commandOf),
  };
}

/** Within a kind, what has waited longest is first. */
export async function allNeeds({ tx, setup }: Gathering): Promise<Attention[]> {
  const { attention } = await attentionOf(tx, setup, Infinity);
  const rank = ({ kind }: Attention): number => URGENCY.includes(kind) ? URGENCY.indexOf(kind) : URGENCY.length;
  return [...Map.groupBy(attention.toSorted((a, b) => rank(a) - rank(b)), ({ kind }) => kind).values()]
    .flatMap((ofKind) => ofKind.sort((a, b) => Date.parse(a.since) - Date.parse(b.since)));
}

/** The kinds take turns at the room, so that a flood of one cannot push out another. */
export function needsInFile(chosen: Attention[], total: number): Report["attention"] {
  const groups = [...Map.groupBy(chosen, ({ kind }) => kind)];
  const inTurn = groups.flatMap(([, ofKind]) => [...ofKind.entries()]).sort(([a], [b]) => a - b);
  const kept = new Set(inTurn.slice(0, MAX_NEEDS).map(([, need]) => need));
  return {
    items: chosen.filter((need) => kept.has(need)).map(needOf),
    total,
    kinds: groups.map(([kind, { length }]) => ({ kind, title: titleOfNeed(kind), count: length })),
  };
}
