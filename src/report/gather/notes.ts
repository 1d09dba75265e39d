import { noteStreams } from "../../domain/knowledge/notes.ts";
import { isoTime } from "../../platform/clock.ts";
import type { Excerpt, NoteReport } from "../model.ts";
import type { Transaction } from "../../store/store.ts";
import { eachStream } from "../../store/streams.ts";
import { mapExcerpt, urgentThenLatest } from "./excerpts.ts";

const MAX_NOTES = 30;

export async function noteReports(tx: Transaction): Promise<Excerpt<NoteReport>> {
  const chosen = await urgentThenLatest(eachStream(tx, noteStreams), MAX_NOTES, ({ state }) => state.updated_at);
  return await mapExcerpt(chosen, ({ state }) => {
    const { summary, details, status, author, discovery_type, severity, tags, updated_at } = state;
    const labels = [discovery_type, ...(severity ? [severity] : []), ...tags];
    return { summary, details, status, author, labels, updated_at: isoTime(updated_at) };
  });
}
