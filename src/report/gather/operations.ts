import type { OperationState } from "../../domain/operations/fold.ts";
import { operationStreams } from "../../domain/operations/journal.ts";
import { isoTime } from "../../platform/clock.ts";
import type { Transaction } from "../../store/store.ts";
import { eachStream } from "../../store/streams.ts";
import type { Excerpt, OperationReport } from "../model.ts";
import { agentLabelOf } from "./agent_label.ts";
import { mapExcerpt, urgentThenLatest } from "./excerpts.ts";

const MAX_OPERATIONS = 50;

function statusOf(
  { recorded, ended, resolved, allowed, unanswered }: OperationState,
): Pick<OperationReport, "status" | "detail"> {
  if (allowed) return { status: "resolved", detail: "allowed once more" };
  if (ended && !resolved) return { status: ended.outcome === "failed" ? "failed" : "recorded", detail: ended.outcome };
  if (resolved) return { status: "resolved", detail: `${resolved.outcome}: ${resolved.note}` };
  if (!recorded) return { status: "uncertain", detail: unanswered?.cause };
  const { payload, reason } = recorded.result;
  return { status: payload.native_return === "Ok" ? "recorded" : "failed", detail: reason };
}

export async function operationReports(tx: Transaction): Promise<Excerpt<OperationReport>> {
  const chosen = await urgentThenLatest(
    eachStream(tx, operationStreams),
    MAX_OPERATIONS,
    ({ state }) => state.reserved.at,
    ({ state }) => statusOf(state).status === "uncertain",
  );
  return await mapExcerpt(chosen, async (operation) => ({
    ref: operation.id,
    tool: operation.state.reserved.tool,
    reserved_at: isoTime(operation.state.reserved.at),
    by: await agentLabelOf(tx, operation.state.reserved.by),
    ...statusOf(operation.state),
  }));
}
