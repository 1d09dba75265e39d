import { credentialsExposedBy, revokeCredential } from "../../domain/agents/stored_credentials.ts";
import { parseJson } from "../../platform/json.ts";
import { Refusal } from "../../platform/refusal.ts";
import { type RedactionEvent, REDACTIONS_ID, redactionStreams } from "../../store/redactions.ts";
import { eachRow } from "../../store/rows.ts";
import type { Transaction } from "../../store/store.ts";
import { appendEvents, loadStream } from "../../store/streams.ts";
import { LISTED_TOOLS } from "../../tools/listed_tools.ts";
import { agentStreams } from "../../workflows/agents/agent_stream.ts";
import { forgetLatestOperation, latestOperation } from "../../workflows/operations/latest_operation.ts";
import { DERIVED_TABLES } from "../derived_tables.ts";
import { knownCopies } from "../known_copies.ts";
import { refill } from "../rebuild.ts";
import { STREAM_KINDS } from "../stream_kinds.ts";
import type { Workspace } from "../workspace.ts";
import { copyHolds, redactReports } from "./files.ts";
import type { Leak } from "./leak.ts";
import { ownWordRefusal, rewriteStream } from "./rewrite_stream.ts";

interface StreamName {
  kind: string;
  id: string;
}

export interface Redaction {
  /** What stands in the text's place. */
  marker: string;
  events: number;
  streams: StreamName[];
  revoked_credentials: number;
  report_files: number;
  /** The copies of the store that we know of and that still hold the text. */
  backups: string[];
}

function markerOf(number: number): string {
  return `[redacted ${number}]`;
}

/** The rules compare stored values with words such as `needs-work`, all of which the tool list holds. */
function isOwnWord({ text }: Leak): boolean {
  return markerOf(1).includes(text) || JSON.stringify(LISTED_TOOLS).includes(text);
}

async function streamsHolding(tx: Transaction, leak: Leak): Promise<StreamName[]> {
  const found: StreamName[] = [];
  for await (const { kind, stream_id: id, body } of eachRow(tx, "events")) {
    const last = found.at(-1);
    if (last?.kind === kind && last.id === id) continue;
    if (leak.isIn([id, parseJson(body) ?? body])) found.push({ kind, id });
  }
  return found;
}

async function redactStreams(
  tx: Transaction,
  holding: StreamName[],
  leak: Leak,
  note: string | undefined,
): Promise<Omit<Redaction, "report_files" | "backups">> {
  const earlier = await loadStream(tx, redactionStreams, REDACTIONS_ID);
  const marker = markerOf((earlier?.state.redactions ?? 0) + 1);
  const streams: StreamName[] = [];
  const entries: RedactionEvent[][] = [];
  let events = 0;
  for (const { kind: name, id } of holding) {
    const kind = STREAM_KINDS.find((known) => known.name === name);
    if (!kind) throw new Refusal("STORE_TOO_NEW", `The text is in a ${name} stream, which this release cannot read`);
    if (kind === agentStreams && leak.isIn(id)) throw ownWordRefusal();
    const rewritten = await rewriteStream(tx, kind, id, leak, marker);
    streams.push({ kind: name, id: rewritten.id });
    entries.push(rewritten.entries);
    events += rewritten.changedEvents;
  }
  const exposed = await credentialsExposedBy(tx, leak.text);
  for (const credential of exposed) await revokeCredential(tx, credential);
  if (events + exposed.length > 0) {
    const redacted = { kind: "redacted" as const, at: await tx.now(), note, events };
    // Loaded again, because an earlier redaction's note may have held this text.
    const log = await loadStream(tx, redactionStreams, REDACTIONS_ID) ?? REDACTIONS_ID;
    await appendEvents(tx, redactionStreams, log, [
      leak.removedFrom(redacted, marker) as RedactionEvent,
      ...entries.flat(),
    ]);
  }
  for (const { name } of await Array.fromAsync(eachRow(tx, "projects"))) {
    if (leak.isIn(name)) await tx.db.deleteFrom("projects").where("name", "=", name).execute();
  }
  // A table is made anew, because a text index keeps the words of rows that were replaced.
  for (const table of DERIVED_TABLES) {
    if (holding.some(({ kind }) => kind === table.source.name)) await refill(table, tx, tx);
  }
  return { marker, events, streams, revoked_credentials: exposed.length };
}

/** Every step can be repeated, so a redaction that was cut short is finished by running it again. */
export async function redact({ store, setup }: Workspace, leak: Leak, note: string | undefined): Promise<Redaction> {
  if (isOwnWord(leak)) throw ownWordRefusal();
  // The search reads the whole record, so it is kept out of the transaction that holds the locks.
  const holding = await store.read((tx) => streamsHolding(tx, leak));
  const redacted = await store.write((tx) => redactStreams(tx, holding, leak, note));
  const report_files = redactReports(setup.root, leak, redacted.marker);
  if (leak.isIn(latestOperation(setup))) forgetLatestOperation(setup);
  await store.purge();
  return { ...redacted, report_files, backups: knownCopies(setup).filter((path) => copyHolds(path, leak)) };
}
