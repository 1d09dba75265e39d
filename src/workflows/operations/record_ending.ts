import type { RunEnding } from "../../domain/operations/events.ts";
import { appendOperationEvent, loadOperation, type Operation } from "../../domain/operations/journal.ts";
import { reconciliationOf } from "../../domain/operations/reconciliation.ts";
import { type Answer, uncertainRefusal } from "../../domain/operations/replay.ts";
import { sleep } from "../../platform/clock.ts";
import { messageOf } from "../../platform/refusal.ts";
import type { Store } from "../../store/store.ts";
import { summarisedIfLarge } from "./summarising.ts";

const RETRY_PAUSES_MS = [100, 400, 1500];
/** An attempt on a locked store waits by itself. None begins after this, so that the host still waits for the answer. */
const LAST_ATTEMPT_MS = 20_000;

function append(store: Store, ref: string, ending: RunEnding, stateDirectory: string): Promise<Operation> {
  const event = ending.kind === "recorded"
    ? { ...ending, result: summarisedIfLarge(ending.result, stateDirectory) }
    : ending;
  return store.write(async (tx) => {
    // Loaded again, because a person may have added a finding while the work ran.
    const operation = await loadOperation(tx, ref);
    // An attempt whose connection broke may have committed all the same.
    if (operation.state.recorded || operation.state.unanswered) return operation;
    return await appendOperationEvent(tx, operation, event);
  });
}

async function retried<Result>(attempt: () => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + LAST_ATTEMPT_MS;
  for (const pause of RETRY_PAUSES_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
    await sleep(pause);
  }
  return await attempt();
}

function unrecordedAnswer(reserved: Operation, ending: RunEnding, error: unknown): Answer {
  const failure = `recording it failed (${messageOf(error)})`;
  if (ending.kind !== "recorded") throw uncertainRefusal(reserved, `${ending.cause}, and ${failure}`);
  const note = `The operation ran and this is its result, but ${failure}. Keep the result, because it will not ` +
    "replay. Do not run the operation again; have the administrator settle it with operations resolve.";
  return {
    result: summarisedIfLarge(ending.result, undefined),
    reconciliation: { ...reconciliationOf(reserved.state), state: "RESULT_NOT_RECORDED", note },
  };
}

/** The work has run by now and never will again, so its result reaches the caller even if the store takes nothing. */
export async function recordEnding(
  store: Store,
  reserved: Operation,
  ending: RunEnding,
  stateDirectory: string,
): Promise<Answer> {
  let operation: Operation;
  try {
    operation = await retried(() => append(store, reserved.id, ending, stateDirectory));
  } catch (error) {
    return unrecordedAnswer(reserved, ending, error);
  }
  const { recorded, unanswered } = operation.state;
  if (!recorded) throw uncertainRefusal(operation, unanswered?.cause as string);
  return { result: recorded.result, reconciliation: reconciliationOf(operation.state) };
}
