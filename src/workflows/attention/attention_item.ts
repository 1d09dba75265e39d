export const ATTENTION_TITLES = {
  paused_agent: "Paused agent",
  open_review: "Open review",
  open_begin: "Open begin",
  interrupted_task: "Interrupted task",
  uncertain_operation: "Uncertain operation",
  awaiting_person: "Awaiting your review",
  escalated: "Escalated mission",
  needs_work: "In need of repair",
} as const;

/** Something that needs a person, with the command that settles it. */
export interface Attention {
  kind: keyof typeof ATTENTION_TITLES;
  id: string;
  summary: string;
  since: string;
  command: string;
}

export interface AttentionSource {
  count: number;
  items: AsyncIterable<Attention> | Iterable<Attention>;
}
