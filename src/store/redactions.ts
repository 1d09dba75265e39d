// Redaction changes an event's text and keeps its digest, so that later digests and earlier checkpoints still hold.
// The digest then no longer follows from the chain, and this stream, itself chained, vouches for the new text instead.
import { sha256 } from "../platform/digest.ts";
import { chainStart, type StreamKind, unknownEvent } from "./fold.ts";
import type { Transaction } from "./store.ts";

export type RedactionEvent =
  | { kind: "redacted"; at: number; note?: string; events: number }
  | { kind: "vouched"; voucher: string }
  // `former` is the digest that the stream's chain started from under its old ID.
  | { kind: "renamed"; former: string; id: string };

export interface RedactionState {
  redactions: number;
  /** How many events they changed. */
  events: number;
}

/** A record has one stream of this kind. */
export const REDACTIONS_ID = "record";

function evolve(state: RedactionState = { redactions: 0, events: 0 }, event: RedactionEvent): RedactionState {
  switch (event.kind) {
    case "redacted":
      return { redactions: state.redactions + 1, events: state.events + event.events };
    case "vouched":
    case "renamed":
      return state;
    default:
      throw unknownEvent(event);
  }
}

export const redactionStreams: StreamKind<RedactionState, RedactionEvent> = {
  name: "redaction",
  version: 1,
  evolve,
  eventId: (event) => event.kind === "vouched" ? event.voucher : event.kind === "renamed" ? event.former : undefined,
};

/** Says that the link which the chain now gives stands for the digest that is stored. */
export function voucherFor(link: string, storedDigest: string): string {
  return sha256(`${link}\n${storedDigest}`);
}

export async function findRedactionEvent(tx: Transaction, key: string): Promise<RedactionEvent | undefined> {
  const row = await tx.db.selectFrom("events").select("body").where("kind", "=", redactionStreams.name)
    .where("stream_id", "=", REDACTIONS_ID).where("event_id", "=", key).executeTakeFirst();
  return row && JSON.parse(row.body) as RedactionEvent;
}

/** The ID that a stream was given because its own held a redacted text. */
export async function renamedId(tx: Transaction, kind: string, formerId: string): Promise<string | undefined> {
  const event = await findRedactionEvent(tx, chainStart(kind, formerId));
  return event?.kind === "renamed" ? event.id : undefined;
}
