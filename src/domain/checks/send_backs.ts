// Each time that the stop gate sent an agent back, and what came of it. A project's are one stream. The agent's words
// are no part of it.
import { unknownEvent } from "../../store/fold.ts";
import type { Transaction } from "../../store/store.ts";
import { appendEvents, eachStream, findEvents, loadStream, type StreamKind } from "../../store/streams.ts";
import type { CheckState } from "./states.ts";

/** `withdrawn` says that the agent took back its claim or its changes. */
export type SendBackOutcome = "passed" | "admitted" | "withdrawn" | "unverified";

/** The two events of one send-back have the same `id`. */
export type NewSendBackEvent =
  | { kind: "sent_back"; id: string; why: "claim" | "changes"; checks: { name: string; state: CheckState }[] }
  | { kind: "stopped_again"; id: string; outcome: SendBackOutcome };

/** `by` is the agent's UUID. */
export type SendBackEvent = NewSendBackEvent & { at: number; by: string };

export type SendBackCounts = Record<"total" | "for_claims" | SendBackOutcome, number>;

const NONE: SendBackCounts = { total: 0, for_claims: 0, passed: 0, admitted: 0, withdrawn: 0, unverified: 0 };

const keyOf = ({ kind, id }: NewSendBackEvent): string => `${kind}:${id}`;

export const sendBackStreams: StreamKind<SendBackCounts, SendBackEvent> = {
  name: "gate",
  version: 1,
  evolve(counts = NONE, event) {
    switch (event.kind) {
      case "sent_back":
        return { ...counts, total: counts.total + 1, for_claims: counts.for_claims + Number(event.why === "claim") };
      case "stopped_again":
        return { ...counts, [event.outcome]: counts[event.outcome] + 1 };
      default:
        throw unknownEvent(event);
    }
  },
  eventId: keyOf,
};

/** Does nothing if it is on record. */
export async function recordSendBack(
  tx: Transaction,
  project: string,
  event: NewSendBackEvent,
  by: string,
): Promise<void> {
  const before = await loadStream(tx, sendBackStreams, project);
  if (before && (await findEvents(tx, sendBackStreams, project, [keyOf(event)])).length > 0) return;
  await appendEvents(tx, sendBackStreams, before ?? project, [{ ...event, by, at: await tx.now() }]);
}

export async function countSendBacks(
  tx: Transaction,
  isWanted: (project: string) => boolean = () => true,
): Promise<SendBackCounts> {
  const sum = { ...NONE };
  for await (const { id, state } of eachStream(tx, sendBackStreams)) {
    if (isWanted(id)) { for (const key of Object.keys(sum) as (keyof SendBackCounts)[]) sum[key] += state[key]; }
  }
  return sum;
}

/** Undefined if there were none. */
export function sendBacksInWords(
  { total, for_claims, passed, admitted, withdrawn, unverified }: SendBackCounts,
): string | undefined {
  if (total === 0) return undefined;
  const outcomes = Object.entries({
    "passed": passed,
    "admitted it": admitted,
    "took it back": withdrawn,
    "stayed unverified": unverified,
  })
    .flatMap(([words, count]) => count > 0 ? `${count} ${words}` : []);
  const claims = for_claims > 0 ? `, ${for_claims} for a claim that the tests pass` : "";
  return `Sent back at a stop: ${total}${claims}.${outcomes.length > 0 ? ` Then ${outcomes.join(", ")}.` : ""}`;
}
