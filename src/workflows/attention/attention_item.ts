import type { Launch } from "../../platform/program.ts";
import { commandLine } from "../../platform/shell.ts";

export const ATTENTION_TITLES = {
  paused_agent: "Paused agent",
  open_review: "Open review",
  open_begin: "Step with no end",
  interrupted_task: "Interrupted task",
  uncertain_operation: "Uncertain operation",
  awaiting_person: "Awaiting your review",
  escalated: "Escalated mission",
  stranded_task: "Behind a cancelled task",
  needs_work: "In need of repair",
} as const;

/** One thing that a person may do about it. It runs as it is, with nothing to fill in. */
export interface Choice {
  does: string;
  launch: Launch;
}

/** Something that needs a person, with the command that settles it. */
export interface Attention {
  kind: keyof typeof ATTENTION_TITLES;
  id: string;
  summary: string;
  since: string;
  command: string;
  choices: Choice[];
}

/** The first choice is the usual one, and the only one that `status` has room for. */
export function settledBy(...choices: [Choice, ...Choice[]]): Pick<Attention, "command" | "choices"> {
  return { command: commandLine(choices[0].launch), choices };
}

export interface AttentionSource {
  count: number;
  items: AsyncIterable<Attention> | Iterable<Attention>;
}
