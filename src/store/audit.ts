import { canonicalJson } from "../platform/digest.ts";
import { parseJson } from "../platform/json.ts";
import type { Transaction } from "./store.ts";
import { chainLink, chainStart, type StreamKind } from "./streams.ts";
import { eachRow, eventRowsOf } from "./rows.ts";
import type { Tables } from "./tables.ts";

export interface Fault {
  kind: string;
  stream_id: string;
  position: number;
  problem: string;
}

export interface Audit {
  streams: number;
  events: number;
  /** The first fault of each damaged stream. */
  faults: Fault[];
}

export type AnyKind = StreamKind<unknown, never>;

async function firstFault(
  tx: Transaction,
  kind: AnyKind,
  head: Tables["streams"],
): Promise<[number, string] | undefined> {
  let [position, digest, state]: [number, string, unknown] = [0, chainStart(kind.name, head.id), undefined];
  for await (const row of eventRowsOf(tx, kind.name, head.id)) {
    if (row.position !== position) return [position, "the event is missing"];
    digest = chainLink(digest, row.body);
    if (row.digest !== digest) {
      return [position, "the event was edited or moved: its digest does not follow from the chain"];
    }
    try {
      const event = JSON.parse(row.body) as never;
      if ((kind.eventId?.(event) ?? null) !== row.event_id) return [position, "the event's key was edited"];
      state = kind.evolve(state, event);
    } catch {
      return [position, "the event cannot follow the ones before it"];
    }
    position++;
  }
  if (position < head.length || position === 0) return [position, "the event is missing"];
  if (position > head.length || digest !== head.digest) {
    return [position - 1, "the stream's head is not its last event"];
  }
  const same = JSON.stringify(state) === head.state || canonicalJson(state) === canonicalJson(parseJson(head.state));
  if (same && (kind.attention?.(state) ?? null) === head.attention) return undefined;
  return [position - 1, "the stored state is not the one that the events give"];
}

/** Replays every stream, and compares each digest and each stored state with what the events give. */
export async function audit(tx: Transaction, kinds: AnyKind[]): Promise<Audit> {
  const result: Audit = { streams: 0, events: 0, faults: [] };
  for await (const head of eachRow(tx, "streams")) {
    const kind = kinds.find(({ name }) => name === head.kind);
    const [position, problem] =
      (kind ? await firstFault(tx, kind, head) : [0, "this kind of stream is unknown"] as const) ?? [];
    if (problem) result.faults.push({ kind: head.kind, stream_id: head.id, position: position ?? 0, problem });
    result.streams++;
    result.events += head.length;
  }
  const orphans = await tx.db.selectFrom("events").select(["kind", "stream_id"]).distinct().where((
    { not, exists, selectFrom },
  ) =>
    not(
      exists(
        selectFrom("streams").select("id").whereRef("streams.kind", "=", "events.kind").whereRef(
          "id",
          "=",
          "stream_id",
        ),
      ),
    )
  ).execute();
  for (const orphan of orphans) result.faults.push({ ...orphan, position: 0, problem: "the stream's head is missing" });
  return result;
}
