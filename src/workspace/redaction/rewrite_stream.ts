import { canonicalJson } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import { type AnyStreamKind, chainLink, chainStart, foldedColumns } from "../../store/fold.ts";
import { type RedactionEvent, voucherFor } from "../../store/redactions.ts";
import { replayStream } from "../../store/replay.ts";
import { eventRowsOf } from "../../store/rows.ts";
import type { Transaction } from "../../store/store.ts";
import type { Leak } from "./leak.ts";

export interface Rewritten {
  /** The stream's ID from now on. */
  id: string;
  changedEvents: number;
  /** What the redaction stream must record for this one to verify. */
  entries: RedactionEvent[];
}

export function ownWordRefusal(): Refusal {
  return new Refusal("INVALID_ARGUMENTS", "The text is part of the record's own structure, so nothing was changed", {
    next_action: "Put the whole secret in the file, and nothing else. An agent's UUID or a field's name is no secret.",
  });
}

/** A state without its texts. A redaction that changes this would change what the record means. */
function outlineOf(state: unknown): string {
  const withoutTexts = JSON.stringify(state, (_, value) => typeof value === "string" ? "" : value);
  return canonicalJson(JSON.parse(withoutTexts));
}

function isFieldNameIn(body: string, { text }: Leak): boolean {
  return /^[a-z_]+$/.test(text) && new RegExp(`[{,]"[a-z_]*${text}[a-z_]*":`).test(body);
}

function folded(kind: AnyStreamKind, state: unknown, event: unknown): unknown {
  try {
    return kind.evolve(state, event as never);
  } catch {
    throw ownWordRefusal();
  }
}

/** Takes the text out of a stream's ID, events and state. Every digest stays as it is. */
export async function rewriteStream(
  tx: Transaction,
  kind: AnyStreamKind,
  formerId: string,
  leak: Leak,
  marker: string,
): Promise<Rewritten> {
  await tx.lock(kind.name, formerId);
  const head = await tx.db.selectFrom("streams").selectAll()
    .where("kind", "=", kind.name).where("id", "=", formerId).executeTakeFirstOrThrow();
  const id = leak.removedFromText(formerId, marker);
  // Vouching for a stream that is damaged would hide the damage.
  const before = await replayStream(tx, kind, head);
  if (before.damage) {
    const { position, problem } = before.damage;
    throw new Refusal("STORE_DAMAGED", `${kind.name} ${JSON.stringify(id)}, position ${position}: ${problem}`);
  }

  const entries: RedactionEvent[] = [];
  if (id !== formerId) {
    entries.push({ kind: "renamed", former: chainStart(kind.name, formerId), id });
    await tx.db.insertInto("streams").values({ ...head, id }).execute();
    await tx.db.updateTable("events").set({ stream_id: id })
      .where("kind", "=", kind.name).where("stream_id", "=", formerId).execute();
    await tx.db.deleteFrom("streams").where("kind", "=", kind.name).where("id", "=", formerId).execute();
  }

  let previous = chainStart(kind.name, id);
  let state: unknown;
  let changedEvents = 0;
  for await (const row of eventRowsOf(tx, kind.name, id)) {
    if (isFieldNameIn(row.body, leak)) throw ownWordRefusal();
    const event = leak.removedFrom(JSON.parse(row.body), marker);
    const body = canonicalJson(event);
    state = folded(kind, state, event);
    if (body !== row.body || (row.position === 0 && id !== formerId)) {
      await tx.db.updateTable("events").set({ body, event_id: kind.eventId?.(event as never) ?? null })
        .where("kind", "=", kind.name).where("stream_id", "=", id).where("position", "=", row.position).execute();
      entries.push({ kind: "vouched", voucher: voucherFor(chainLink(previous, body), row.digest) });
      changedEvents++;
    }
    previous = row.digest;
  }

  const keepsMeaning = outlineOf(state) === outlineOf(leak.removedFrom(before.state, marker)) &&
    kind.attention?.(state) === kind.attention?.(before.state);
  if (!keepsMeaning) throw ownWordRefusal();
  await tx.db.updateTable("streams").set(foldedColumns(kind, state))
    .where("kind", "=", kind.name).where("id", "=", id).execute();
  return { id, changedEvents, entries };
}
