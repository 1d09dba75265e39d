// A host's calls under a project's once rules. Each attempt is an operation, and its reference is
// once:RULE:DIGEST:NUMBER. So the attempts at one call, and all under one rule, lie side by side in the journal.
import { pages, type ReadPage } from "../../store/pages.ts";
import type { Transaction } from "../../store/store.ts";
import { listStreams } from "../../store/streams.ts";
import type { Guard, GuardedEnding, Reservation } from "./events.ts";
import {
  appendOperationEvent,
  findOperation,
  type Operation,
  operationStreams,
  reserve,
  UNCERTAIN,
} from "./journal.ts";

export type GuardedReservation = Reservation & { guard: Guard };

/** What names the attempts at one call. */
export type CallName = Pick<Reservation, "identity"> & { guard?: Pick<Guard, "rule"> };

const DIGEST_CHARS = 12;

/** Most calls have a few attempts, and what follows them in the journal is of no use. */
const PAGE_ROWS = 20;

function prefixOfRule(rule: string): string {
  return `once:${rule}:`;
}

function prefixOfCall({ identity, guard }: CallName): string {
  return `${prefixOfRule(guard?.rule ?? "")}${identity.slice(0, DIGEST_CHARS)}:`;
}

async function startingWith(tx: Transaction, prefix: string, label?: string): Promise<Operation[]> {
  const found: Operation[] = [];
  const readPage: ReadPage<Operation> = (last, limit) =>
    listStreams(tx, operationStreams, last?.id ?? prefix, limit, label);
  for await (const page of pages(readPage, PAGE_ROWS)) {
    const within = page.filter(({ id }) => id.startsWith(prefix));
    found.push(...within);
    if (within.length < page.length) break;
  }
  return found;
}

/** Oldest first, in every project, with the reference of the next. */
async function attemptsAt(tx: Transaction, name: CallName): Promise<{ attempts: Operation[]; nextRef: string }> {
  const prefix = prefixOfCall(name);
  const numberOf = ({ id }: Operation): number => Number(/^\d{1,9}$/.exec(id.slice(prefix.length))?.[0] ?? 0);
  const all = (await startingWith(tx, prefix)).sort((a, b) => numberOf(a) - numberOf(b));
  // A redaction may have renamed some, which are then found only by their former references.
  for (let number = Math.max(0, ...all.map(numberOf)) + 1;; number++) {
    const renamed = await findOperation(tx, prefix + number);
    if (renamed) all.push(renamed);
    else {return {
        attempts: all.filter(({ state }) => state.reserved.identity === name.identity),
        nextRef: prefix + number,
      };}
  }
}

function isSameProject({ state: { reserved } }: Operation, guard: Guard | undefined): boolean {
  return reserved.guard?.projects.some((name) => guard?.projects.includes(name)) ?? false;
}

/** The attempts that are the same operation as this one, oldest first. */
export async function attemptsLike(tx: Transaction, wanted: Reservation): Promise<Operation[]> {
  const files = wanted.guard?.files;
  return (await attemptsAt(tx, wanted)).attempts.filter((attempt) => {
    const { reserved, ended } = attempt.state;
    const isOnSameFiles = files === undefined || files === reserved.guard?.files || files === ended?.files;
    return isOnSameFiles && isSameProject(attempt, wanted.guard);
  });
}

/** An attempt at any call under this rule, in this project, that may still be running or may have happened. */
export async function openAttemptUnder(tx: Transaction, guard: Guard): Promise<Operation | undefined> {
  return (await startingWith(tx, prefixOfRule(guard.rule), UNCERTAIN)).find((operation) =>
    operation.state.reserved.guard?.rule === guard.rule && isSameProject(operation, guard)
  );
}

/** The caller must hold the rule's lock, and have found nothing in the way. */
export async function reserveAttempt(tx: Transaction, reservation: GuardedReservation): Promise<void> {
  await reserve(tx, (await attemptsAt(tx, reservation)).nextRef, reservation);
}

/** Does nothing if this call reserved nothing, as when it was denied, or if its end is on record. */
export async function recordGuardedEnd(
  tx: Transaction,
  name: CallName,
  call: string,
  ending: GuardedEnding | { kind: "unanswered"; cause: string },
): Promise<void> {
  const own = (await attemptsAt(tx, name)).attempts.findLast(({ state }) => state.reserved.guard?.call === call);
  // Loaded again under its lock, because a person may be adding a finding.
  const operation = own && await findOperation(tx, own.id);
  if (!operation || operation.state.ended || (ending.kind === "unanswered" && operation.state.unanswered)) return;
  await appendOperationEvent(tx, operation, ending);
}
