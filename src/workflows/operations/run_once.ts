import type { Registration } from "../../config/registration.ts";
import type { Setup } from "../../config/setup.ts";
import type { Reservation, RunEnding } from "../../domain/operations/events.ts";
import { findOperation, type Operation, reserve } from "../../domain/operations/journal.ts";
import { type Reconciliation, reconciliationOf } from "../../domain/operations/reconciliation.ts";
import { type Answer, replayOperation, ReservedRefusal } from "../../domain/operations/replay.ts";
import { failed, succeeded } from "../../domain/operations/results.ts";
import { reportedRefusal } from "../../platform/internal_errors.ts";
import type { JsonObject } from "../../platform/json.ts";
import { requirePrivateDirectory } from "../../platform/private_files.ts";
import { type Refusal, Unanswered } from "../../platform/refusal.ts";
import type { Proof } from "../../platform/schemas.ts";
import type { Store } from "../../store/store.ts";
import { actorOf, type Connection } from "../agents/connection.ts";
import { permitWork } from "../recovery/permit_work.ts";
import { noteLatestOperation, olderRecordCheck } from "./latest_operation.ts";
import { recordEnding } from "./record_ending.ts";
import { loadResources, type Needs, operationIdentity, type Resources } from "./registered_resources.ts";

/** Work that must never run twice under one reference. */
export interface Runnable<Request = JsonObject, Field extends string = string> {
  name: string;
  needs: Needs<Field>;
  /** Returns the payload. A thrown Refusal is recorded as a failed result; `Unanswered` leaves it uncertain. */
  work(request: Request, resources: Resources<Field>): JsonObject | Promise<JsonObject>;
}

export interface OperationCall {
  ref: string;
  request: JsonObject;
  proof: Proof;
}

/** Undefined if the reference is free, which an older copy of the record cannot vouch for. */
function replayIfReserved(
  store: Store,
  ref: string,
  reservation: Reservation,
  setup: Setup,
): Promise<Answer | undefined> {
  const refuseIfOlder = olderRecordCheck(setup);
  return store.read(async (tx) => {
    const operation = await findOperation(tx, ref);
    if (!operation) await refuseIfOlder(tx);
    return operation && replayOperation(operation, reservation, await tx.now());
  });
}

/** Looks the reference up under the write lock, so that of several racing callers one reserves and the rest replay. */
function reserveOrReplay(
  store: Store,
  { ref, proof }: OperationCall,
  reservation: Reservation,
  connection: Connection,
): Promise<{ reserved: Operation } | { replayed: Answer }> {
  return store.write(async (tx) => {
    const taken = await findOperation(tx, ref);
    if (taken) return { replayed: replayOperation(taken, reservation, await tx.now()) };
    const actor = await actorOf(tx, proof, connection);
    await permitWork(tx, actor?.uuid, "operation", connection);
    return { reserved: await reserve(tx, ref, { ...reservation, by: actor?.uuid }) };
  });
}

async function run(runnable: Runnable, request: JsonObject, resources: Resources): Promise<RunEnding> {
  try {
    return { kind: "recorded", result: succeeded(await runnable.work(request, resources)) };
  } catch (error) {
    if (error instanceof Unanswered) return { kind: "unanswered", cause: error.message };
    return { kind: "recorded", result: failed(reportedRefusal(error, "an operation")) };
  }
}

/** Reserve and record are two commits on purpose: a crash between them leaves proof that the work may have run. */
export async function runOnce(
  store: Store,
  runnable: Runnable,
  call: OperationCall,
  connection: Connection,
): Promise<Answer> {
  const { name: tool, needs } = runnable;
  const { ref, request } = call;
  // Operations are offered only under a registration.
  const registration = connection.setup.registration as Registration;
  const reservation = { tool, request, identity: operationIdentity(tool, request, needs, registration) };

  // Before the inputs are read, so that a result replays even after its input has gone.
  const earlier = await replayIfReserved(store, ref, reservation, connection.setup);
  if (earlier) return earlier;

  requirePrivateDirectory(connection.setup.root);
  const resources = loadResources(request, needs, registration);
  const race = await reserveOrReplay(store, call, reservation, connection);
  if ("replayed" in race) return race.replayed;
  noteLatestOperation(connection.setup, ref);

  const ending = await run(runnable, request, resources);
  return await recordEnding(store, race.reserved, ending, resources.stateDirectory);
}

/** Where a reference stands after a call was refused. The reference is null if the call held no valid one. */
export async function reconciliationAfter(store: Store, ref: string | null, refusal: Refusal): Promise<Reconciliation> {
  if (refusal instanceof ReservedRefusal) return refusal.reconciliation;
  if (ref === null) return reconciliationOf(undefined);
  // A store that cannot be read cannot vouch that the reference is free.
  const unknown = { state: "UNKNOWN" };
  if (refusal.code.startsWith("STORE_")) return unknown;
  try {
    const operation = await store.read((tx) => findOperation(tx, ref));
    return reconciliationOf(operation?.state);
  } catch {
    return unknown;
  }
}
