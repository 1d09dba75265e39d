// What each kind of thing gives the report, and the helpers that all of them use.
import type { Setup } from "../../config/setup.ts";
import type { Transaction } from "../../store/store.ts";
import type { Entry, Fact, Item, Link } from "../model.ts";
import type { Selection } from "./selection.ts";

export const MAX_STORY_ENTRIES = 2000;

export interface Gathering {
  tx: Transaction;
  setup: Setup;
  now: number;
  selection: Selection;
  /** The end of the selection, if that is in the past. Things are then told as they stood at that time. */
  pastEnd?: number;
  /** Every agent's name, by its UUID. */
  names: Map<string, string>;
  /** Each agent's latest note or summary in the work that has been described. */
  saidInWork: Map<string, NonNullable<Item["said"]>>;
}

/** Little enough to hold for the whole record. Only those that get into the file are read in full. */
export interface Candidate {
  id: string;
  first?: number;
  last?: number;
  project?: string;
  /** The agent whose it is. */
  owner?: string;
  /** It is not over, so it belongs to every time after its start. */
  isOpen?: boolean;
  /** It keeps its place in a full section, however old it is. */
  comesFirst?: boolean;
}

export interface Source {
  candidates: Candidate[];
  describe(id: string): Item | Promise<Item>;
}

export function agentLink({ names }: Gathering, uuid: string): Link {
  return { kind: "agents", id: uuid, name: names.get(uuid) ?? "an unknown agent" };
}

export function workLink(id: string): Link {
  return { kind: "work", id, name: id };
}

type Value = string | Link | undefined;

/** In the order given, without those that have no value. */
export function factsOf(byLabel: Record<string, Value | readonly Value[]>): Fact[] {
  return Object.entries(byLabel)
    .map(([label, given]) => ({ label, values: [given].flat().filter((value): value is string | Link => !!value) }))
    .filter(({ values }) => values.length > 0);
}

export function latestOf(story: Entry[]): Pick<Item, "story" | "earlier_entries"> {
  return {
    story: story.slice(-MAX_STORY_ENTRIES),
    earlier_entries: Math.max(0, story.length - MAX_STORY_ENTRIES) || undefined,
  };
}
