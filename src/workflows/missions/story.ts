// A mission's events in plain words, for a person.
import { grantorOf } from "../../domain/missions/authority.ts";
import { isOwnTime } from "../../domain/missions/clocks.ts";
import type {
  Amended,
  DeliveredCheck,
  End,
  Fact,
  MissionEvent,
  Observe,
  Overruling,
  PassedCheck,
  Verifier,
  Voice,
} from "../../domain/missions/events.ts";
import { VERIFIER_NAMES } from "../../domain/missions/explanation.ts";
import { evolve } from "../../domain/missions/fold.ts";
import { missionStreams } from "../../domain/missions/journal.ts";
import { actionOf, type Attempt, countingReceipt, type MissionState } from "../../domain/missions/state.ts";
import { isoTime } from "../../platform/clock.ts";
import { eventRowsOf } from "../../store/rows.ts";
import type { Transaction } from "../../store/store.ts";
import { peekAgent } from "../agents/agent_stream.ts";

export interface StoryEntry {
  /** An acceptance or an objection that had no effect is `other`. */
  kind: "began" | "delivered" | "failed" | "accepted" | "objected" | "other";
  /** An ISO time, or a tick of the mission's own clock. A mission with stages does not record when it was created. */
  at?: string | number;
  who: string;
  agent_id?: string;
  /** Our words, which follow `who`. */
  did: string;
  /** Their words. */
  text?: string;
  checks?: PassedCheck[];
  /** Of a delivery: where each of the project's checks stood then. */
  check_states?: DeliveredCheck[];
  /** Of a request or a budget. It `stands` until another replaces it. */
  authority?: Authority;
}

export interface Authority {
  fact: Fact;
  value: string | number;
  given_by: Verifier;
  stands: boolean;
}

type Deed = Pick<StoryEntry, "did" | "text" | "checks" | "check_states"> & { kind?: StoryEntry["kind"] };

const WITHOUT_EFFECT: Record<Overruling, string> = {
  reviewer_required: "it needs a reviewer of more weight",
  objection_stands: "somebody else's objection stands",
  stronger_stands: "an acceptance of more weight stands",
};

function receiptDeed(event: Observe, after: MissionState): Deed {
  const answer = event.value === "accepted" ? "accepted it" : "found that it needs work";
  const words = { text: event.evidence, checks: event.checks };
  const counting = countingReceipt(after);
  if (event.overruled || counting?.id !== event.id) {
    const why = event.overruled ? WITHOUT_EFFECT[event.overruled] : "it does not speak of the delivered work";
    return { did: `${answer}, to no effect: ${why}`, ...words };
  }
  if (event.value !== "accepted") return { kind: "objected", did: answer, ...words };
  const remark = counting.verifier === "self" ? ", which is no independent word" : "";
  return { kind: "accepted", did: answer + remark, ...words };
}

function observeDeed(event: Observe, after: MissionState): Deed | undefined {
  const { fact, value, evidence: text } = event;
  if (fact === "receipt") return receiptDeed(event, after);
  // Finishing, releasing or accepting a task says this already.
  if (after.task && (event.by || after.last_attempt?.ended.position === after.revision - 1)) return undefined;
  const verbs = { requested: "asked for the stage", stage: "saw it at the stage", budget: "set its budget to" };
  return { did: `${verbs[fact]} ${JSON.stringify(value)}`, text };
}

function endDeed({ outcome, given_up, evidence, unverified_reason, check_states }: End, after: MissionState): Deed {
  if (given_up) return { did: given_up === "released" ? "gave it back" : "took it from its holder" };
  const text = unverified_reason ? `${evidence}\nNot verified, because: ${unverified_reason}` : evidence;
  if (outcome === "unknown") return { did: "ended the attempt, not knowing what it did", text };
  if (outcome === "failed") return { kind: "failed", did: "ended the attempt, which failed", text };
  return { kind: "delivered", did: after.task ? "finished it" : "ended the attempt", text, check_states };
}

function amendmentInWords({ title, details, after, priority }: Amended): string {
  const order = after && `After: ${after.join(", ") || "nothing"}`;
  return [title, details, order, priority !== undefined && `Priority: ${priority}`].filter(Boolean).join("\n");
}

/** `after` is the state that the event led to. */
function deedOf(event: MissionEvent, after: MissionState): Deed | undefined {
  switch (event.kind) {
    case "create":
      return { did: "added it", text: [event.mission.objective, event.task?.details].filter(Boolean).join("\n") };
    case "begin":
      if (after.task) return { kind: "began", did: after.objections ? "started the repair" : "started it" };
      return { kind: "began", did: "began a step", text: actionOf(after, after.open_begin as Attempt).instruction };
    case "end":
      return endDeed(event, after);
    case "observe":
      return observeDeed(event, after);
    case "note":
      return { did: "noted", text: event.text };
    case "cancel":
      return { did: "cancelled it", text: event.note };
    case "amend":
      return { did: "amended it to", text: amendmentInWords(event) };
    case "requeue":
      return event.after && { did: "made it wait for", text: event.after.join(", ") };
    case "clock_accepted":
      return { did: "corrected its clock", text: event.note };
  }
}

function voiceOf(event: MissionEvent): Voice {
  if (event.kind === "create") return event.task ?? {};
  return event.kind === "clock_accepted" ? { by: "person" } : event;
}

function isWork(event: MissionEvent): boolean {
  return event.kind === "begin" || (event.kind === "observe" && event.fact === "stage" && !event.by);
}

export async function nameOf(tx: Transaction, { by, actor }: Voice): Promise<string> {
  if (by) return VERIFIER_NAMES[by];
  return (await peekAgent(tx, actor?.uuid))?.state.name ?? "an anonymous caller";
}

/** `names` holds the names that have been looked up, so that many stories can share them. */
export async function storyOf(tx: Transaction, id: string, names = new Map<string, string>()): Promise<StoryEntry[]> {
  const story: StoryEntry[] = [];
  const workers: Voice[] = [];
  const grants = new Map<StoryEntry, Observe>();
  let state: MissionState | undefined;
  for await (const { body } of eventRowsOf(tx, missionStreams.name, id)) {
    const event = JSON.parse(body) as MissionEvent;
    state = evolve(state, event);
    const deed = deedOf(event, state);
    if (!deed) continue;
    const voice = voiceOf(event);
    const key = voice.by ?? voice.actor?.uuid ?? "";
    const name = names.get(key) ?? await nameOf(tx, voice);
    if (key === voice.actor?.uuid) names.set(key, name);
    // Who created a mission with stages is not recorded, even when they had an identity.
    const who = event.kind === "create" && !event.task ? "somebody" : name;
    const time = event.kind === "create" ? event.task?.added_at : event.at;
    const at = time === undefined || isOwnTime(time) ? time : isoTime(time);
    const entry: StoryEntry = { kind: "other", at, who, agent_id: voice.by ? undefined : voice.actor?.uuid, ...deed };
    story.push(entry);
    if (isWork(event)) workers.push(voice);
    if (event.kind === "observe" && (event.fact === "requested" || event.fact === "budget")) grants.set(entry, event);
  }
  // Whoever authorises the work usually does so before it is known who will do it.
  for (const [entry, { id, fact, value, ...voice }] of grants) {
    const given_by = grantorOf(voice, workers);
    entry.authority = { fact, value, given_by, stands: state?.facts[fact]?.id === id };
    if (given_by === "self") entry.did += ", on the worker's own authority";
  }
  return story;
}
