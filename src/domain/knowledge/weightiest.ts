import type { Transaction } from "../../store/store.ts";
import { loadStreams } from "../../store/streams.ts";
import { type Note, noteStreams } from "./notes.ts";

interface Row {
  id: string;
  number: number;
  weight: number | null;
}

/** One project at a time, because only then does the index give the rows in order. */
function weightiestRows(tx: Transaction, project: string | undefined, limit: number): Promise<Row[]> {
  const open = tx.db.selectFrom("notes").select(["id", "number", "weight"]).where("weight", "is not", null);
  return (project === undefined ? open : open.where("project", "=", project))
    .orderBy("weight", "desc").orderBy("number", "desc").limit(limit).execute();
}

/**
 * Open notes, the most severe first and then the newest. Notes of no project fill what room the project's own leave.
 * With no project, all notes count.
 */
export async function weightiestNotes(tx: Transaction, projects: string[] | undefined, limit: number): Promise<Note[]> {
  const rows: Row[] = [];
  for (const project of projects ? new Set(projects) : [undefined]) {
    rows.push(...await weightiestRows(tx, project, limit));
  }
  rows.sort((a, b) => (b.weight ?? 0) - (a.weight ?? 0) || b.number - a.number);
  if (projects && rows.length < limit) rows.push(...await weightiestRows(tx, "", limit));
  return await loadStreams(tx, noteStreams, rows.slice(0, limit).map(({ id }) => id));
}
