import type { Setup } from "../config/setup.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";
import { type Audit, audit, type DamagedStream } from "../store/audit.ts";
import type { TableFault } from "../store/derived.ts";
import { fileProblems } from "../store/sqlite/integrity.ts";
import type { Transaction } from "../store/store.ts";
import { aliasProblems, credentialProblems } from "./credential_checks.ts";
import { DERIVED_TABLES } from "./derived_tables.ts";
import { STREAM_KINDS } from "./stream_kinds.ts";

const LISTED_FAULTS = 50;

export type Fault = DamagedStream | TableFault;

export interface Verification extends Omit<Audit, "faults"> {
  faults: Fault[];
}

/** Runs one check. In a store that is already known to be damaged, a check that cannot finish is one more fault. */
async function attempt(table: string, faults: Fault[], check: () => Promise<void>): Promise<void> {
  try {
    await check();
  } catch (error) {
    const isDamage = faults.length > 0 || (error instanceof Refusal && error.code === "STORE_DAMAGED");
    if (!isDamage) throw error;
    faults.push({ table, problem: "it could not be read to the end" });
  }
}

async function verifyContent(tx: Transaction, faults: Fault[]): Promise<Verification> {
  const result: Verification = { streams: 0, events: 0, faults };
  await attempt("events", faults, async () => {
    const audited = await audit(tx, STREAM_KINDS);
    result.streams = audited.streams;
    result.events = audited.events;
    for (const fault of audited.faults) faults.push(fault);
  });
  const tables = [
    ...DERIVED_TABLES,
    { name: "sessions", problems: credentialProblems },
    { name: "aliases", problems: aliasProblems },
  ];
  for (const { name, problems } of tables) {
    await attempt(name, faults, async () => {
      for await (const problem of problems(tx)) faults.push({ table: name, problem });
    });
  }
  return result;
}

/** Checks every stream, and every table beside them, on either engine. */
export function auditOf(tx: Transaction): Promise<Verification> {
  return verifyContent(tx, []);
}

/** Checks the file first, and then all that `auditOf` does. */
export async function verifySqlite(tx: Transaction): Promise<Verification> {
  const faults: Fault[] = [];
  try {
    for await (const problem of fileProblems(tx.db)) faults.push({ table: "file", problem });
  } catch (error) {
    faults.push({ table: "file", problem: `SQLite could not check it: ${messageOf(error)}` });
  }
  return await verifyContent(tx, faults);
}

/** PostgreSQL has no check of its own files that an ordinary role can run. */
export function verifyRecord({ settings }: Setup, tx: Transaction): Promise<Verification> {
  return settings.store?.kind === "postgres" ? auditOf(tx) : verifySqlite(tx);
}

function describe(fault: Fault): string {
  if ("table" in fault) return `${fault.table}: ${fault.problem}`;
  return `${fault.kind} ${JSON.stringify(fault.stream_id)}, position ${fault.position}: ${fault.problem}`;
}

/** One to a line, and no more than a person would read. */
export function listFaults(faults: Fault[]): string {
  const lines = faults.slice(0, LISTED_FAULTS).map(describe);
  if (faults.length > lines.length) lines.push(`and ${faults.length - lines.length} more`);
  return lines.join("\n");
}

export function requireIntact({ faults }: Pick<Verification, "faults">): void {
  if (faults.length === 0) return;
  throw new Refusal("STORE_DAMAGED", listFaults(faults), {
    next_action: "Keep a copy of the store. journal rebuild mends what is derived from the events; " +
      "if that is not enough, stop the servers and use journal restore.",
  });
}
