import type { Transaction } from "../../store/store.ts";
import { loadStreams } from "../../store/streams.ts";
import type { Alternatives, NoteQuery } from "../../store/text_index.ts";
import { type Note, noteStreams } from "./notes.ts";
import { type SoughtWord, soughtWords, tagTerm, wholeWordTerms } from "./terms.ts";

const MAX_QUERY_WORDS = 64;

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

function noteQuery({ tags = [], discovery_type, status }: Filters, required: Alternatives[], limit: number): NoteQuery {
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

/** Notes that hold every word: whole words first, then parts of names, each best first, then starts, newest first. */
async function idsWithAllWords(
  tx: Transaction,
  words: SoughtWord[],
  filters: Filters,
  limit: number,
): Promise<string[]> {
  const query = (way: (word: SoughtWord) => Alternatives): NoteQuery => noteQuery(filters, words.map(way), limit);
  const inAnyWay = query(({ byStarts }) => byStarts);
  // One more than the limit shows whether these are all the matches.
  const some = await tx.textIndex.find(tx.db, { ...inAnyWay, oldestFirst: true, limit: limit + 1 });
  // Ranking reads how many notes hold each term, which is wasted on a single match.
  if (some.length < 2) return some;
  const closestFirst = [
    { ...query(({ whole }) => [whole]), ranked: true },
    { ...query(({ byParts }) => byParts), ranked: true },
    // Not ranked: a short start can be in most notes, and ranking would read them all.
    inAnyWay,
  ];
  const ids = new Set<string>();
  for (const next of closestFirst) {
    for (const id of await tx.textIndex.find(tx.db, next)) ids.add(id);
    if (ids.size >= Math.min(limit, some.length)) break;
  }
  return [...ids].slice(0, limit);
}

function termsIn(alternatives: Alternatives): string[] {
  return alternatives.flatMap((one) => typeof one === "string" ? one : one.flatMap(termsIn));
}

/** Notes that hold any of the rarer words or parts, best first; failing that, the newest in which a word starts so. */
async function idsWithSomeWords(
  tx: Transaction,
  words: SoughtWord[],
  filters: Filters,
  limit: number,
): Promise<string[]> {
  const wholeWords = words.map(({ whole }) => whole);
  const terms = new Set(words.flatMap(({ byParts }) => termsIn(byParts)));
  const { rare = [] } = await byRarity(tx, [...terms], COMMON_NOTES);
  const telling = rare.some((term) => wholeWords.includes(term)) ? rare : [...wholeWords, ...rare];
  const best = await tx.textIndex.find(tx.db, { ...noteQuery(filters, [telling], limit), ranked: true });
  if (best.length > 0) return best;
  return await tx.textIndex.find(tx.db, noteQuery(filters, [words.flatMap(({ byStarts }) => byStarts)], limit));
}

/** Notes with every word; failing that, those with some. */
export async function searchNotes(
  tx: Transaction,
  text: string,
  filters: Filters,
  limit: number,
): Promise<{ notes: Note[]; matched: "all_words" | "some_words" }> {
  const words = soughtWords(text).slice(0, MAX_QUERY_WORDS);
  if (words.length === 0) {
    return { notes: text.trim() ? [] : await listNotes(tx, filters, limit), matched: "all_words" };
  }
  const withAll = await idsWithAllWords(tx, words, filters, limit);
  // A single name counts as one word, since a part of it alone, such as "get", says little.
  if (withAll.length > 0 || words.length === 1) {
    return { notes: await loadStreams(tx, noteStreams, withAll), matched: "all_words" };
  }
  const withSome = await idsWithSomeWords(tx, words, filters, limit);
  return { notes: await loadStreams(tx, noteStreams, withSome), matched: "some_words" };
}

/** Newest first. */
export function listNotes(tx: Transaction, filters: Filters, limit: number, before?: string): Promise<Note[]> {
  return find(tx, { ...noteQuery(filters, [], limit), before });
}

/** Notes whose summaries share many of these words, so that an agent can link to one instead of repeating it. */
export async function similarNotes(tx: Transaction, summary: string): Promise<Note[]> {
  const own = new Set(wholeWordTerms(summary));
  const longest = [...own].sort((a, b) => b.length - a.length).slice(0, SIMILAR_TERMS);
  const { rare, common = [] } = await byRarity(tx, longest, SIMILAR_COMMON_NOTES);
  if (!rare && common.length === 0) return [];
  const query = rare ? { required: [rare], ranked: true } : { required: common.map((term) => [term]) };
  const overlap = ({ state }: Note): number => {
    const other = new Set(wholeWordTerms(state.summary));
    return 2 * own.intersection(other).size / (own.size + other.size);
  };
  const candidates = await find(tx, { ...query, limit: SIMILAR_CANDIDATES });
  const scored = candidates.map((note) => ({ note, overlap: overlap(note) }));
  const close = scored.filter(({ overlap }) => overlap >= SIMILAR_OVERLAP).sort((a, b) => b.overlap - a.overlap);
  return close.slice(0, SIMILAR_SHOWN).map(({ note }) => note);
}
