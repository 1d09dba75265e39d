import { policyOf } from "../../config/policy.ts";
import { isOpen, type Phase, phaseOf, type ReviewEvent } from "../../domain/governance/review.ts";
import { loadReview, reviewStreams } from "../../domain/governance/review_stream.ts";
import { readEvents } from "../../store/streams.ts";
import { PHASES_IN_WORDS } from "../../workflows/recovery/review_views.ts";
import type { Entry, Item, Tone } from "../model.ts";
import { asItStood, eachAsItStood } from "./past.ts";
import { agentLink, factsOf, type Gathering, type Source } from "./source.ts";

const TONES: Partial<Record<Phase, Tone>> = { resolved: "good", escalated: "bad", closed: "neutral" };

function deedOf(event: ReviewEvent): Omit<Entry, "at" | "who"> {
  switch (event.kind) {
    case "requested":
      return { did: "asked for a review", text: event.reason };
    case "thesis": {
      const { root_cause, proposed_conditions, reasoning } = event.thesis;
      const facts = factsOf({ "Root cause": root_cause, "Proposed conditions": proposed_conditions });
      return { did: "gave its account", text: reasoning, facts };
    }
    case "antithesis": {
      const { reasoning, concerns, observed_metrics } = event.antithesis;
      const facts = factsOf({ "Concerns": concerns, "What it measured": JSON.stringify(observed_metrics) });
      return { did: "answered as its reviewer", text: reasoning, facts };
    }
    case "synthesis": {
      const { agrees, root_cause, proposed_conditions, reasoning } = event.synthesis;
      const facts = factsOf({ "Root cause": root_cause, "Proposed conditions": proposed_conditions });
      return { did: agrees ? "agreed" : "did not agree", text: reasoning, facts, tone: agrees ? "good" : "warning" };
    }
    case "escalated":
      return { did: "ran out of rounds, and went to a person", tone: "bad" };
    case "closed":
      return { did: "was closed, because it was settled another way" };
  }
}

async function describeReview(gathering: Gathering, id: string): Promise<Item> {
  const { tx, now, setup } = gathering;
  const { state, length } = await asItStood(gathering, reviewStreams, await loadReview(tx, id));
  const phase = phaseOf(state, gathering.pastEnd ?? now, policyOf(setup.settings.policy));
  const requester = agentLink(gathering, state.requester);
  const events = await readEvents(tx, reviewStreams, id, 0, length);
  return {
    id,
    title: `Review of ${requester.name}`,
    state: PHASES_IN_WORDS[phase],
    tone: TONES[phase] ?? "warning",
    at: state.moved_at,
    facts: factsOf({
      "Agent": requester,
      "Reviewer": state.reviewer && agentLink(gathering, state.reviewer),
      "Root cause": state.last_synthesis?.root_cause ?? state.thesis?.root_cause,
      [phase === "resolved" ? "Agreed conditions" : "Proposed conditions"]: state.conditions,
    }),
    story: events.map(({ event }) => ({
      at: event.at,
      who: "by" in event ? agentLink(gathering, event.by) : "the review",
      ...deedOf(event),
    })),
  };
}

export async function reviewSource(gathering: Gathering): Promise<Source> {
  const candidates = await Array.fromAsync(
    eachAsItStood(gathering, reviewStreams),
    ({ id, state }) => ({
      id,
      isOpen: isOpen(state.phase),
      first: state.requested_at,
      last: state.moved_at,
      owner: state.requester,
    }),
  );
  return { candidates, describe: (id) => describeReview(gathering, id) };
}
