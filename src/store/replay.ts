import { chainLink, chainStart, type StreamKind } from "./fold.ts";
import { findRedactionEvent, voucherFor } from "./redactions.ts";
import { eventRowsOf } from "./rows.ts";
import type { Transaction } from "./store.ts";
import type { Tables } from "./tables.ts";

/** The first place at which a stream is not as it was written. */
export interface Damage {
  position: number;
  problem: string;
}

export type Replay<State> = { state: State; damage?: undefined } | { damage: Damage };

/** What a stream's row says of its events. */
export type Head = Pick<Tables["streams"], "id" | "length" | "digest">;

function damaged(position: number, problem: string): { damage: Damage } {
  return { damage: { position, problem } };
}

/** The state after a stored event, or the reason why the event does not fit. */
function foldRow<State, Event>(
  kind: StreamKind<State, Event>,
  before: State | undefined,
  row: Tables["events"],
): Replay<State> {
  const cannotFollow = damaged(row.position, "the event cannot follow the ones before it");
  try {
    const event = JSON.parse(row.body) as Event;
    if ((kind.eventId?.(event) ?? null) !== row.event_id) return damaged(row.position, "the event's key was edited");
    const state = kind.evolve(before, event);
    return state === undefined ? cannotFollow : { state };
  } catch {
    return cannotFollow;
  }
}

/** Hands each event up to the head to `visit`, having checked its digest. Stops at the first damage that either finds. */
export async function checkChain(
  tx: Transaction,
  kindName: string,
  head: Head,
  visit?: (row: Tables["events"]) => Damage | undefined,
): Promise<Damage | undefined> {
  let position = 0;
  let digest = chainStart(kindName, head.id);
  for await (const row of eventRowsOf(tx, kindName, head.id)) {
    if (row.position !== position) break;
    const link = chainLink(digest, row.body);
    if (row.digest !== link && !await findRedactionEvent(tx, voucherFor(link, row.digest))) {
      return { position, problem: "the event was edited or moved: its digest does not follow from the chain" };
    }
    digest = row.digest;
    const damage = visit?.(row);
    if (damage) return damage;
    // On PostgreSQL, a writer that does not hold the stream's lock can see events added since it read the head.
    if (position === head.length - 1) {
      return digest === head.digest ? undefined : { position, problem: "the stream's head is not its last event" };
    }
    position++;
  }
  return { position, problem: "the event is missing" };
}

/** Derives a stream's state from its events, checking the chain on the way. */
export async function replayStream<State, Event>(
  tx: Transaction,
  kind: StreamKind<State, Event>,
  head: Head,
): Promise<Replay<State>> {
  let state: State | undefined;
  const damage = await checkChain(tx, kind.name, head, (row) => {
    const folded = foldRow(kind, state, row);
    if (!folded.damage) state = folded.state;
    return folded.damage;
  });
  // An intact chain has at least one event, so there is a state.
  return damage ? { damage } : { state: state as State };
}
