import { type OperationSummary, operationSummary } from "../../domain/operations/administration.ts";
import { operationStreams, UNCERTAIN } from "../../domain/operations/journal.ts";
import type { Transaction } from "../../store/store.ts";
import { eachStream } from "../../store/streams.ts";

export async function listOperations(tx: Transaction, onlyUncertain: boolean): Promise<OperationSummary[]> {
  const found: OperationSummary[] = [];
  for await (const operation of eachStream(tx, operationStreams, onlyUncertain ? UNCERTAIN : undefined)) {
    found.push(operationSummary(operation));
  }
  return found;
}
