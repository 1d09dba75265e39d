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
}

/** One step of a story: who did what, and in which words. */
export interface Entry {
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

export interface Command {
  does: string;
  posix: string;
  powershell: string;
}

export interface Need {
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
  shell: "posix" | "powershell";
  /** The flags that narrowed it, in words. */
  narrowed_to: string[];
  risk_levels: { guide: number; pause: number };
  /** What the stop gate did in all, in words. */
  sent_back?: string;
  attention: { items: Need[]; total: number };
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
