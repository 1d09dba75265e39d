import { Refusal } from "../../platform/refusal.ts";
import { renamedId } from "../../store/redactions.ts";
import type { Transaction } from "../../store/store.ts";
import { appendEvents, loadStream, type Stream, type StreamKind } from "../../store/streams.ts";
import type { LaterEvent, OperationEvent, Reservation } from "./events.ts";
import { evolve, isUncertain, type OperationState } from "./fold.ts";

/** No operation of the adapter works this long, so an older reservation belongs to a process that died. */
export const MAY_STILL_RUN_SECONDS = 60;

export type Operation = Stream<OperationState>;

/** The label of an operation that has neither a result nor a finding. */
export const UNCERTAIN = "uncertain";

/** The name by which all calls under once rules are found. */
export const GUARDED = "guarded";

export const operationStreams: StreamKind<OperationState, OperationEvent> = {
  name: "operation",
  version: 3,
  evolve,
  attention: (state) => isUncertain(state) ? UNCERTAIN : undefined,
  keys: (state) => ({
    name: state.reserved.guard && GUARDED,
    owner: isUncertain(state) ? state.reserved.by : undefined,
  }),
};

/** A reference that was redacted still finds its operation, which could otherwise run again. */
export async function findOperation(tx: Transaction, ref: string): Promise<Operation | undefined> {
  const operation = await loadStream(tx, operationStreams, ref);
  if (operation) return operation;
  const renamed = await renamedId(tx, operationStreams.name, ref);
  return renamed === undefined ? undefined : await findOperation(tx, renamed);
}

export async function loadOperation(tx: Transaction, ref: string): Promise<Operation> {
  const operation = await findOperation(tx, ref);
  if (!operation) throw new Refusal("OPERATION_NOT_FOUND", `No operation has the reference "${ref}"`);
  return operation;
}

/** The caller must have found the reference free in this same transaction. */
export async function reserve(tx: Transaction, ref: string, reservation: Reservation): Promise<Operation> {
  return await appendEvents(tx, operationStreams, ref, [{ kind: "reserved", ...reservation, at: await tx.now() }]);
}

export async function appendOperationEvent(
  tx: Transaction,
  operation: Operation,
  event: LaterEvent,
): Promise<Operation> {
  return await appendEvents(tx, operationStreams, operation, [{ ...event, at: await tx.now() }]);
}
