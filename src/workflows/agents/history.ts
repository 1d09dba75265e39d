import { outcomeOf } from "../../domain/governance/evidence.ts";
import { isoTime } from "../../platform/clock.ts";
import type { Transaction } from "../../store/store.ts";
import { readEvents, type StoredEvent } from "../../store/streams.ts";
import { cursorNumber, page, PAGE_QUERY_ROWS } from "../../tools/paging.ts";
import { type AgentEvent, agentStreams } from "./agent_stream.ts";

export const HISTORY_COLUMNS = [
  "position",
  "at",
  "kind",
  "verdict",
  "E",
  "I",
  "S",
  "V",
  "risk_score",
  "confidence",
  "complexity",
  "prediction_id",
  "outcome",
  "by",
  "text",
] as const;

export type HistoryRow = Partial<Record<typeof HISTORY_COLUMNS[number], string | number>>;

/** Picked field by field, so that the digest of a grant is never exported. */
function fieldsOf(event: AgentEvent): HistoryRow {
  switch (event.kind) {
    case "onboarded":
      return { text: event.name, verdict: event.inherited?.halt.verdict };
    case "check_in": {
      const { told, confidence, complexity, prediction_id, response_text } = event;
      return { verdict: told?.verdict, ...told?.metrics, confidence, complexity, prediction_id, text: response_text };
    }
    case "outcome": {
      const { type, confidence, prediction } = event.grade;
      return { outcome: type, confidence, prediction_id: prediction, by: event.reporter, text: event.detail };
    }
    case "tool_call":
      return { outcome: event.step.ok ? "ok" : outcomeOf(event.step), text: event.step.tool };
    case "calibration":
      return { confidence: event.confidence, outcome: event.correct ? "correct" : "incorrect" };
    case "halted":
      return { verdict: event.verdict, by: event.by_person && "operator", text: event.reasons.join(" ") };
    case "trial":
      return { text: event.reflection };
    case "trial_used":
      return { text: event.on };
    case "resumed":
      return { by: event.by, text: [event.reason, ...event.conditions].join("\n") };
    case "conditions_agreed":
      return { text: event.conditions.join("\n") };
    case "review_requested":
      return { text: event.session_id };
    case "named":
      return { text: event.name };
    case "moved":
      return { text: event.folder };
    case "presence":
      return { by: event.by, text: event.presence };
    case "attempt_began":
    case "attempt_ended":
    case "prompted":
    case "trial_taken":
    case "granted":
      return {};
  }
}

function historyRow({ position, event }: StoredEvent<AgentEvent>): HistoryRow {
  return { position, at: isoTime(event.at), kind: event.kind, ...fieldsOf(event) };
}

export async function historyPage(
  tx: Transaction,
  uuid: string,
  cursor: string | undefined,
): Promise<{ items: HistoryRow[]; next_cursor: string | undefined }> {
  const events = await readEvents(tx, agentStreams, uuid, cursorNumber(cursor), PAGE_QUERY_ROWS);
  return page(events.map(historyRow), ({ position }) => String(Number(position) + 1));
}

/** A spreadsheet may split at a semicolon or skip leading space, so every text is quoted and any formula disarmed. */
export async function historyAsCsv(rows: HistoryRow[]): Promise<string> {
  const { stringify } = await import("csv-stringify/sync");
  const disarmed = (text: string): string => /^[\s=+\-@＝＋－＠]/u.test(text) ? `'${text}` : text;
  return stringify(rows, {
    header: true,
    columns: [...HISTORY_COLUMNS],
    quoted_string: true,
    cast: { string: disarmed },
  });
}
