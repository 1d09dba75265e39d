import { checkStreams } from "../domain/checks/runs.ts";
import { sendBackStreams } from "../domain/checks/send_backs.ts";
import { reviewStreams } from "../domain/governance/review_stream.ts";
import { noteStreams } from "../domain/knowledge/notes.ts";
import { missionStreams } from "../domain/missions/journal.ts";
import { operationStreams } from "../domain/operations/journal.ts";
import type { AnyStreamKind } from "../store/fold.ts";
import { redactionStreams } from "../store/redactions.ts";
import { refreshFolds } from "../store/refresh.ts";
import type { Store } from "../store/store.ts";
import { agentStreams } from "../workflows/agents/agent_stream.ts";
import { DERIVED_TABLES } from "./derived_tables.ts";

/** Every kind of stream that a record holds. Hooks load this list, so no kind may import a schema. */
export const STREAM_KINDS: readonly AnyStreamKind[] = [
  missionStreams,
  operationStreams,
  agentStreams,
  reviewStreams,
  noteStreams,
  checkStreams,
  sendBackStreams,
  redactionStreams,
];

export function refreshStoredStates(store: Store): Promise<void> {
  return refreshFolds(store, STREAM_KINDS, DERIVED_TABLES);
}
