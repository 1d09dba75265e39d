import type { Policy } from "../../config/policy.ts";
import { phaseOf } from "../../domain/governance/review.ts";
import { loadReview } from "../../domain/governance/review_stream.ts";
import { isoTime } from "../../platform/clock.ts";
import type { Transaction } from "../../store/store.ts";
import type { AgentEvent } from "../../workflows/agents/agent_stream.ts";
import type { TimelineEntry } from "../model.ts";
import { agentLabelOf } from "./agent_label.ts";

const KINDS = ["halted", "trial", "resumed", "review_requested", "conditions_agreed"] as const;

const RESUMED_BY = { self_recovery: "self-recovery", review: "a review", operator: "the operator" };

/** An event that belongs on an agent's timeline: a halt, or a step towards lifting one. */
export type Episode = Extract<AgentEvent, { kind: typeof KINDS[number] | "onboarded" }>;

export function isEpisode(event: AgentEvent): event is Episode {
  return event.kind === "onboarded" ? event.inherited !== undefined : KINDS.some((kind) => kind === event.kind);
}

export async function timelineEntryOf(tx: Transaction, episode: Episode, policy: Policy): Promise<TimelineEntry> {
  const at = isoTime(episode.at);
  switch (episode.kind) {
    case "onboarded": {
      const halt = episode.inherited?.halt;
      return { at, title: "Stopped by inheritance", status: halt?.verdict, text: halt?.reasons.join(" ") };
    }
    case "halted":
      return { at, title: "Stopped", status: episode.verdict, text: episode.reasons.join(" ") };
    case "trial":
      return { at, title: "Began a trial", text: episode.reflection };
    case "resumed": {
      const text = episode.by === "review" ? episode.conditions.join("; ") : episode.reason;
      return { at, title: `Resumed by ${RESUMED_BY[episode.by]}`, status: "proceed", text };
    }
    case "conditions_agreed":
      return { at, title: "Agreed conditions", text: episode.conditions.join("; ") };
    case "review_requested": {
      const { state } = await loadReview(tx, episode.session_id);
      const status = phaseOf(state, await tx.now(), policy);
      return { at, title: "Review", status, text: state.reason, by: await agentLabelOf(tx, state.reviewer) };
    }
  }
}
