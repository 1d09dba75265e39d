import type { Transaction } from "../../store/store.ts";
import { loadStreams } from "../../store/streams.ts";
import type { NoteQuery } from "../../store/text_index.ts";
import { type Note, noteStreams } from "./notes.ts";
import { queryTerms, tagTerm } from "./terms.ts";

const MAX_QUERY_TERMS = 64;

/** A term in more notes than this says little, and ranking by it would read a large part of the index. */
const COMMON_NOTES = 500;

/** The same cap for finding similar notes. It is lower, because every write does that. */
const SIMILAR_COMMON_NOTES = 30;
const SIMILAR_TERMS = 6;
const SIMILAR_CANDIDATES = 5;
const SIMILAR_SHOWN = 3;
const SIMILAR_OVERLAP = 0.4;

export interface Filters {
  tags?: string[];
  discovery_type?: string;
  status?: string;
}

async function find(tx: Transaction, query: NoteQuery): Promise<Note[]> {
  return await loadStreams(tx, noteStreams, await tx.textIndex.find(tx.db, query));
}

/** A note matches if it holds at least one term of each list in `required`. */
function noteQuery({ tags = [], discovery_type, status }: Filters, required: string[][], limit: number): NoteQuery {
  return { required: tags.length > 0 ? [...required, tags.map(tagTerm)] : required, discovery_type, status, limit };
}

/** Sorts terms by whether they are in fewer notes than the cap. A term that is in none is left out. */
async function byRarity(
  tx: Transaction,
  terms: string[],
  cap: number,
): Promise<{ rare?: string[]; common?: string[] }> {
  const counts = await tx.textIndex.count(tx.db, terms, cap);
  return Object.groupBy(terms, (_, index) => {
    const count = counts[index] ?? 0;
    if (count === 0) return "absent";
    return count < cap ? "rare" : "common";
  });
}

/** Notes with every word, best first; failing that, those with any of the rarer words. */
export async function searchNotes(
  tx: Transaction,
  text: string,
  filters: Filters,
  limit: number,
): Promise<{ notes: Note[]; matched: "all_words" | "some_words" }> {
  const terms = queryTerms(text).slice(0, MAX_QUERY_TERMS);
  if (terms.length === 0) {
    return { notes: text.trim() ? [] : await listNotes(tx, filters, limit), matched: "all_words" };
  }
  const all = noteQuery(filters, terms.map((term) => [term]), limit);
  // Ranking reads how many notes hold each term, which is wasted on a single match.
  const first = await find(tx, { ...all, limit: 2 });
  if (first.length > 0 || terms.length === 1) {
    return { notes: first.length < 2 ? first : await find(tx, { ...all, ranked: true }), matched: "all_words" };
  }
  const { rare = terms } = await byRarity(tx, terms, COMMON_NOTES);
  const notes = await find(tx, { ...noteQuery(filters, [rare], limit), ranked: true });
  return { notes, matched: "some_words" };
}

/** Newest first. */
export function listNotes(tx: Transaction, filters: Filters, limit: number, before?: string): Promise<Note[]> {
  return find(tx, { ...noteQuery(filters, [], limit), before });
}

/** Notes whose summaries share many of these words, so that an agent can link to one instead of repeating it. */
export async function similarNotes(tx: Transaction, summary: string): Promise<Note[]> {
  const own = new Set(queryTerms(summary));
  const longest = [...own].sort((a, b) => b.length - a.length).slice(0, SIMILAR_TERMS);
  const { rare, common = [] } = await byRarity(tx, longest, SIMILAR_COMMON_NOTES);
  if (!rare && common.length === 0) return [];
  const query = rare ? { required: [rare], ranked: true } : { required: common.map((term) => [term]) };
  const overlap = ({ state }: Note): number => {
    const other = new Set(queryTerms(state.summary));
    return 2 * own.intersection(other).size / (own.size + other.size);
  };
  const candidates = await find(tx, { ...query, limit: SIMILAR_CANDIDATES });
  const scored = candidates.map((note) => ({ note, overlap: overlap(note) }));
  const close = scored.filter(({ overlap }) => overlap >= SIMILAR_OVERLAP).sort((a, b) => b.overlap - a.overlap);
  return close.slice(0, SIMILAR_SHOWN).map(({ note }) => note);
}
