// What the report's file holds. The program writes it and the page's script reads it, so it imports nothing.
// Every kind of thing has one shape. That gives each the same list, search, filters, story and links.

export const KINDS = ["work", "checks", "operations", "reviews", "agents", "knowledge"] as const;
export type Kind = typeof KINDS[number];

export type Tone = "good" | "warning" | "bad" | "neutral";

export interface Link {
  kind: Kind;
  id: string;
  /** What to call it. The thing itself may be outside the file. */
  name: string;
  /** The `id` of one entry in its story. */
  entry?: string;
  /** Shown in place of its name. */
  words?: string;
}

/** One step of a story: who did what, and in which words. */
export interface Entry {
  /** For an entry that can be linked to. */
  id?: string;
  /** Unix seconds, like every time here. */
  at?: number;
  /** In place of `at`, for a mission that keeps its own clock. */
  tick?: number;
  /** Our words for somebody, or an agent. */
  who: string | Link;
  /** Our words. */
  did: string;
  /** Their words, whole. */
  text?: string;
  facts?: Fact[];
  tone?: Tone;
}

export interface Fact {
  label: string;
  values: (string | Link)[];
}

export const DIMENSIONS = ["E", "I", "S", "V"] as const;
export type Dimension = typeof DIMENSIONS[number];

/** A run of consecutive check-ins. Its dimensions are means. */
export interface CheckInBucket extends Record<Dimension, number> {
  /** Counted from 1. */
  first: number;
  count: number;
  worst_risk: number;
  halts: number;
}

export interface Measures {
  series: CheckInBucket[];
  /** Only the levels of confidence that have a graded claim. */
  calibration: { count: number; confidence: number; accuracy: number }[];
}

export interface Item {
  id: string;
  title: string;
  state: string;
  tone: Tone;
  /** When it last changed. */
  at?: number;
  project?: string;
  labels?: string[];
  /** Only work can be. */
  done?: true;
  /** An agent's latest words. */
  said?: { at: number; text: string };
  facts: Fact[];
  /** Oldest first. */
  story: Entry[];
  /** How many entries before the first are not in the file. */
  earlier_entries?: number;
  measures?: Measures;
}

export interface Section {
  /** What needs a person first, then the latest. */
  items: Item[];
  /** In the whole record. */
  total: number;
  /** Chosen by the flags, and still not in the file, because the section is full. */
  left_out: number;
  max_megabytes: number;
}

export type Shell = "posix" | "powershell";

export interface Command extends Record<Shell, string> {
  does: string;
  /** For one that takes the reader's reason, which goes between `before` and `after` as the value of `option`. */
  reason?: { option: string; is_required: boolean; before: Record<Shell, string>; after: Record<Shell, string> };
}

export interface Need {
  /** As `status` names it. */
  kind: string;
  title: string;
  summary: string;
  since?: number;
  subject: Pick<Link, "kind" | "id">;
  commands: Command[];
}

export interface Report {
  workspace: string;
  generated_at: number;
  /** The workspace was never used, or its record is gone. */
  has_no_record?: boolean;
  /** The shell of the machine that wrote it, which is where its commands run. */
  shell: Shell;
  /** The flags that narrowed it, in words. */
  narrowed_to: string[];
  /** With --until: the earlier time at which everything but the needs is shown. */
  as_it_stood_at?: number;
  risk_levels: { guide: number; pause: number };
  /** Each time that the stop gate sent an agent back, the latest first. */
  gate: { items: Entry[]; total: number; summary?: string };
  /** The most urgent first. `total` is of the whole record, and each kind's `count` of what the flags chose. */
  attention: { items: Need[]; total: number; kinds: { kind: string; title: string; count: number }[] };
  sections: Record<Kind, Section>;
}

export const DATA_ELEMENT_ID = "record";

export function isLink(value: string | Link): value is Link {
  return typeof value !== "string";
}

export function keyOf({ kind, id }: Pick<Link, "kind" | "id">): string {
  return `${kind}/${id}`;
}

/** Every name and value in an item's facts and story. */
export function valuesIn({ facts, story }: Item): (string | Link)[] {
  const valuesOf = (all: Fact[] = []): (string | Link)[] => all.flatMap(({ values }) => values);
  return [...valuesOf(facts), ...story.flatMap((entry) => [entry.who, entry.text ?? "", ...valuesOf(entry.facts)])];
}
