// An agent's events in plain words. Fields are picked one by one, so that the digest of a grant never gets out.
import type { CheckIn, Outcome, Resumed, Verdict } from "../../domain/governance/events.ts";
import { isGood, outcomeOf, type OutcomeType, type ToolCall } from "../../domain/governance/evidence.ts";
import { percent } from "../../platform/wording.ts";
import { unknownEvent } from "../../store/fold.ts";
import type { AgentEvent } from "../../workflows/agents/agent_stream.ts";
import type { Entry, Fact, Link, Tone } from "../model.ts";
import { inPlainWords } from "./plain_words.ts";
import { agentLink, factsOf, type Gathering, workLink } from "./source.ts";

type Deed = Omit<Entry, "at" | "who"> & { who?: Entry["who"] };

/** The ID of the work that each of an agent's attempts was at, by the attempt's key. */
export type Attempts = Map<string, string | undefined>;

export const VERDICT_TONES: Record<Verdict, Tone> = { proceed: "good", guide: "warning", pause: "bad", reject: "bad" };

const TOLD: Record<Verdict, string> = {
  proceed: "",
  guide: ", and was given guidance",
  pause: ", and was told that it is paused",
  reject: ", and was told that it is rejected",
};

const OUTCOMES: Record<OutcomeType, string> = {
  test_passed: "a test passed",
  test_failed: "a test failed",
  task_completed: "the work was done",
  task_failed: "the work was not done",
  tool_rejected: "a tool was refused",
};

const RESUMPTIONS: Record<Resumed["by"], Deed> = {
  self_recovery: { did: "earned its own resumption" },
  review: { who: "a review", did: "resumed it" },
  operator: { who: "a person", did: "resumed it" },
};

function confidenceInWords(stated: number | undefined): string | undefined {
  return stated === undefined ? undefined : percent(stated);
}

/** Such as "Bash: 3 succeeded, 1 failed". */
function tallyOf(calls: ToolCall[]): string[] {
  return [...Map.groupBy(calls, ({ tool }) => tool)].map(([tool, ofTool]) => {
    const counts = [...Map.groupBy(ofTool, outcomeOf)].map(([outcome, all]) => `${all.length} ${outcome}`);
    return `${tool}: ${counts.join(", ")}`;
  });
}

/** Calls that follow one another are one entry, or they would bury all else. */
export function callsEntry(agent: Link, calls: ToolCall[]): Entry {
  const did = `made ${calls.length} tool ${calls.length === 1 ? "call" : "calls"}`;
  return { at: calls[0]?.at, who: agent, did, facts: factsOf({ "As its host showed": tallyOf(calls) }) };
}

function checkInDeed({ by_hook, told, response_text, confidence, steps }: CheckIn): Deed {
  const verdict = told?.verdict ?? "proceed";
  return {
    did: (by_hook ? "ended a turn" : "checked in") + TOLD[verdict],
    text: response_text,
    tone: verdict === "proceed" ? undefined : VERDICT_TONES[verdict],
    facts: factsOf({ "Its confidence": confidenceInWords(confidence), "Tool calls, by its own word": tallyOf(steps) }),
  };
}

/** A receipt is told in the words that its task's story has for it. */
function outcomeDeed(gathering: Gathering, { grade, reporter, detail }: Outcome, attempts: Attempts): Deed {
  const work = reporter && grade.attempt && attempts.get(grade.attempt);
  const answer = isGood(grade)
    ? `accepted its work${grade.observed ? "" : ", which is no independent word"}`
    : "found that its task needs work";
  const others: Record<string, string> = { checks: "the project's checks", person: "a person" };
  const known = reporter && (gathering.names.has(reporter) ? agentLink(gathering, reporter) : others[reporter]);
  return {
    who: known || (grade.observed ? "an observer" : undefined),
    did: work ? answer : `reported that ${OUTCOMES[grade.type]}`,
    text: work && detail ? inPlainWords(detail.replace(`Mission ${work}: `, "")) : detail,
    tone: isGood(grade) ? "good" : "bad",
    facts: factsOf({
      Work: work && workLink(work),
      "The agent's confidence had been": confidenceInWords(grade.confidence),
    }),
  };
}

function conditionFacts(conditions: string[]): Fact[] {
  return factsOf({ Conditions: conditions });
}

/** Undefined for bookkeeping that tells a reader nothing. Without a `who`, the agent did it. */
export function deedOf(
  gathering: Gathering,
  event: Exclude<AgentEvent, { kind: "tool_call" }>,
  attempts: Attempts,
): Deed | undefined {
  switch (event.kind) {
    case "onboarded": {
      const Reasons = event.inherited?.halt.reasons.map(inPlainWords);
      return Reasons ? { did: "arrived under its parent's pause", tone: "bad", facts: factsOf({ Reasons }) } : {
        did: "arrived",
      };
    }
    case "named":
      return { did: "gave its name", text: event.name };
    case "moved":
      return { did: "went to work in", text: event.folder };
    case "presence":
      // Its next deed shows that it is active again.
      if (event.presence === "active") return undefined;
      return { did: event.presence === "idle" ? "went idle" : "was archived" };
    case "check_in":
      return checkInDeed(event);
    case "outcome":
      return outcomeDeed(gathering, event, attempts);
    case "calibration": {
      const did = `said that a claim of its own was ${event.correct ? "right" : "wrong"}`;
      return { did, facts: factsOf({ "Its confidence had been": confidenceInWords(event.confidence) }) };
    }
    case "attempt_began":
    case "attempt_ended": {
      const did = `${event.kind === "attempt_began" ? "began" : "ended"} an attempt`;
      return { did, facts: factsOf({ Work: event.mission && workLink(event.mission) }) };
    }
    case "halted": {
      const facts = factsOf({ Reasons: event.reasons.map(inPlainWords) });
      if (event.by_person) return { who: "a person", did: "paused it", tone: "bad", facts };
      return { did: event.verdict === "pause" ? "was paused" : "was rejected", tone: "bad", facts };
    }
    case "trial":
      return { did: "began a trial, with this reflection", text: event.reflection, tone: "warning" };
    case "resumed":
      return { ...RESUMPTIONS[event.by], text: event.reason, tone: "good", facts: conditionFacts(event.conditions) };
    case "granted":
      return { who: "a person", did: "made a one-time code that resumes it" };
    case "review_requested": {
      const Review: Link = { kind: "reviews", id: event.session_id, name: "the review" };
      return { did: "asked for a review", facts: factsOf({ Review }) };
    }
    case "conditions_agreed":
      return { did: "agreed to conditions", facts: conditionFacts(event.conditions) };
    case "prompted":
    case "trial_taken":
    case "trial_used":
      return undefined;
    default:
      throw unknownEvent(event);
  }
}
