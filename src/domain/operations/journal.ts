import { isoTime } from "../../platform/clock.ts";
import type { JsonObject } from "../../platform/json.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { appendEvents, loadStream, type Stream, type StreamKind } from "../../store/streams.ts";
import type { ProductResult, Reconciliation } from "../../toolsets/adapter/envelope.ts";

/** No operation works this long, so an older reservation belongs to a process that died. */
export const MAY_STILL_RUN_SECONDS = 60;

export const FINDINGS = ["happened", "did-not-happen"] as const;

export interface Intent {
  tool: string;
  request: JsonObject;
  /** A digest of the tool, the request and everything registered that it uses. */
  identity: string;
  /** The agent that made the call, if it had an identity. */
  by?: string;
}

export interface Finding {
  outcome: typeof FINDINGS[number];
  note: string;
}

/** What can follow a reservation. */
export type Sequel =
  | { kind: "recorded"; result: ProductResult }
  | { kind: "unanswered"; cause: string }
  | { kind: "resolved" } & Finding;

export type OperationEvent = ({ kind: "reserved" } & Intent | Sequel) & { at: number };

export interface OperationState {
  reserved: Intent & { at: number };
  recorded?: { result: ProductResult; at: number };
  unanswered?: { cause: string; at: number };
  resolved?: Finding & { at: number };
}

export type Operation = Stream<OperationState>;

export const UNCERTAIN = "uncertain";

export const operationStreams: StreamKind<OperationState, OperationEvent> = {
  name: "operation",
  version: 1,
  evolve: (state, { kind, ...fields }) => ({ ...state, [kind]: fields }) as OperationState,
  attention: ({ recorded, resolved }) => recorded || resolved ? undefined : UNCERTAIN,
};

export function reconciliationOf(state: OperationState | undefined): Reconciliation {
  if (!state) return { state: "NOT_RESERVED" };
  const { reserved, recorded, resolved } = state;
  return {
    state: resolved
      ? "OPERATION_RESOLVED_BY_ADMINISTRATOR"
      : recorded
      ? "RECORDED"
      : "RECONCILIATION_REQUIRED_NO_REINVOKE",
    reserved_at: isoTime(reserved.at),
    recorded_at: recorded && isoTime(recorded.at),
  };
}

export function findOperation(tx: Transaction, ref: string): Promise<Operation | undefined> {
  return loadStream(tx, operationStreams, ref);
}

export async function loadOperation(tx: Transaction, ref: string): Promise<Operation> {
  const operation = await findOperation(tx, ref);
  if (!operation) throw new Refusal("OPERATION_NOT_FOUND", `No operation has the reference "${ref}"`);
  return operation;
}

/** For a reference that this transaction has found free. */
export async function reserve(tx: Transaction, ref: string, intent: Intent): Promise<Operation> {
  return await appendEvents(tx, operationStreams, ref, [{ kind: "reserved", ...intent, at: await tx.now() }]);
}

export async function follow(tx: Transaction, operation: Operation, sequel: Sequel): Promise<Operation> {
  return await appendEvents(tx, operationStreams, operation, [{ ...sequel, at: await tx.now() }]);
}
