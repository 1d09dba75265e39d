import type { Transaction } from "../../store/store.ts";
import { loadStreams } from "../../store/streams.ts";
import type { Alternatives, NoteQuery } from "../../store/text_index.ts";
import { belongsTo, type Note, noteStreams } from "./notes.ts";
import { bestFirst, rarity } from "./ranking.ts";
import {
  plainTerms,
  projectTerm,
  type SoughtWord,
  soughtWords,
  tagTerm,
  wholeOrPart,
  wholeWordTerms,
} from "./terms.ts";
import { wordsOf } from "./words.ts";

const MAX_QUERY_WORDS = 64;

/** A term in more notes than this says little, and ranking by it would read a large part of the index. */
const COMMON_NOTES = 500;

/** Such a term's notes are not counted to the end, so it weighs as if a third of all notes held it, at most. */
const COMMON_WEIGHT = 1;

/** The index picks this many notes, or the limit if that is more, and their texts are then read to rank them. */
const CANDIDATES = 30;
const MAX_WEIGHED_TERMS = 128;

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
  /** Only notes of this project, given by its names, and those of none. */
  projects?: string[];
}

interface Search {
  filters: Filters;
  limit: number;
  /** The names of the project whose notes come first. */
  own: string[] | undefined;
}

async function find(tx: Transaction, query: NoteQuery): Promise<Note[]> {
  return await loadStreams(tx, noteStreams, await tx.textIndex.find(tx.db, query));
}

function noteQuery(
  { tags = [], discovery_type, status, projects }: Filters,
  required: Alternatives[],
  limit: number,
): NoteQuery {
  return {
    required: tags.length > 0 ? [...required, tags.map(tagTerm)] : required,
    discovery_type,
    status,
    projects,
    limit,
  };
}

/** Sorts terms by whether they are in fewer notes than the cap. A term that is in none is left out. */
async function byRarity(
  tx: Transaction,
  terms: string[],
  cap: number,
): Promise<{ rare?: string[]; common?: string[] }> {
  const counts = await tx.textIndex.count(tx.db, terms.map((term) => [term]), cap);
  return Object.groupBy(terms, (_, index) => {
    const count = counts[index] ?? 0;
    if (count === 0) return "absent";
    return count < cap ? "rare" : "common";
  });
}

function ownFirst(notes: Note[], { own, limit }: Search): Note[] {
  return notes.toSorted((a, b) => Number(belongsTo(b, own)) - Number(belongsTo(a, own))).slice(0, limit);
}

function ofProject(query: NoteQuery, names: string[]): NoteQuery {
  return { ...query, required: [...query.required, names.map(projectTerm)] };
}

/** Notes that hold every word: whole words first, then parts of names, each best first, then starts, newest first. */
async function withAllWords(tx: Transaction, words: SoughtWord[], search: Search): Promise<Note[]> {
  const { filters, limit, own } = search;
  const query = (way: (word: SoughtWord) => Alternatives): NoteQuery => noteQuery(filters, words.map(way), limit);
  const inAnyWay = query(({ byStarts }) => byStarts);
  // One more than the limit shows whether these are all the matches.
  const some = await tx.textIndex.find(tx.db, { ...inAnyWay, oldestFirst: true, limit: limit + 1 });
  // Ranking reads how many notes hold each term, which is wasted on a single match.
  if (some.length < 2) return await loadStreams(tx, noteStreams, some);
  const byParts = { ...query(({ byParts }) => byParts), ranked: true, projectsFirst: own };
  const closestFirst = [
    { ...query(({ whole }) => [whole]), ranked: true, projectsFirst: own },
    byParts,
    // Not ranked: a short start can be in most notes, and ranking would read them all.
    inAnyWay,
  ];
  const ids = new Set<string>();
  for (const next of closestFirst) {
    for (const id of await tx.textIndex.find(tx.db, next)) ids.add(id);
    if (ids.size >= Math.min(limit, some.length)) break;
  }
  const found = await loadStreams(tx, noteStreams, [...ids].slice(0, limit));
  if (!own || some.length <= limit || found.every((note) => belongsTo(note, own))) return ownFirst(found, search);
  // Other projects' closer matches may have filled the limit before the project's own were reached.
  const missed = (await tx.textIndex.find(tx.db, ofProject(inAnyWay, own))).filter((id) =>
    !found.some((note) => note.id === id)
  );
  if (missed.length === 0) return ownFirst(found, search);
  const closer = await tx.textIndex.find(tx.db, ofProject(byParts, own));
  const more = new Set([...closer, ...missed]).difference(new Set(found.map(({ id }) => id)));
  return ownFirst([...found, ...await loadStreams(tx, noteStreams, [...more])], search);
}

/** Each word and part of the text that some note holds, with how much it tells. */
async function weighed(tx: Transaction, text: string): Promise<{ term: string; weight: number; isRare: boolean }[]> {
  const terms = [...new Set(plainTerms(wordsOf(text)))].slice(0, MAX_WEIGHED_TERMS);
  const counts = await tx.textIndex.count(tx.db, terms.map(wholeOrPart), COMMON_NOTES);
  // No note is ever deleted, so the highest number tells how many there are, without counting them.
  const { notes } = await tx.db.selectFrom("notes").select((eb) => eb.fn.max("number").as("notes"))
    .executeTakeFirstOrThrow();
  return terms.flatMap((term, index) => {
    const count = counts[index] ?? 0;
    if (count === 0) return [];
    const isRare = count < COMMON_NOTES;
    return { term, isRare, weight: Math.min(rarity(count, notes), isRare ? Infinity : COMMON_WEIGHT) };
  });
}

/** Notes that hold any of the rarer words or parts, best first. */
async function withSomeWords(tx: Transaction, text: string, search: Search): Promise<Note[]> {
  const terms = await weighed(tx, text);
  if (terms.length === 0) return [];
  const telling = terms.some(({ isRare }) => isRare) ? terms.filter(({ isRare }) => isRare) : terms;
  const ids = await tx.textIndex.findHeaviest(
    tx.db,
    telling.map(({ term, weight }) => ({ terms: wholeOrPart(term), weight: Math.ceil(weight * 1000) })),
    { ...noteQuery(search.filters, [], Math.max(search.limit, CANDIDATES)), projectsFirst: search.own },
  );
  const weights = new Map(terms.map(({ term, weight }) => [term, weight]));
  return ownFirst(bestFirst(await loadStreams(tx, noteStreams, ids), weights), search);
}

/** The newest matches, with the project's own before the others. */
async function newestMatches(tx: Transaction, required: Alternatives[], search: Search): Promise<Note[]> {
  const { filters, limit, own } = search;
  const query = noteQuery(filters, required, limit);
  const first = own ? await tx.textIndex.find(tx.db, ofProject(query, own)) : [];
  const rest = first.length < limit ? await tx.textIndex.find(tx.db, query) : [];
  return await loadStreams(tx, noteStreams, [...new Set([...first, ...rest])].slice(0, limit));
}

/**
 * Notes with every word; failing that, those with some; failing that, those in which a word starts so. The notes of
 * the project with the names `own` come first. An empty text lists the newest notes of all.
 */
export async function searchNotes(
  tx: Transaction,
  text: string,
  filters: Filters,
  limit: number,
  own?: string[],
): Promise<{ notes: Note[]; matched: "all_words" | "some_words" }> {
  const search = { filters, limit, own };
  const words = soughtWords(text).slice(0, MAX_QUERY_WORDS);
  if (words.length === 0) {
    return { notes: text.trim() ? [] : await listNotes(tx, filters, limit), matched: "all_words" };
  }
  const withAll = await withAllWords(tx, words, search);
  // A single name counts as one word, since a part of it alone, such as "get", says little.
  if (withAll.length > 0 || words.length === 1) return { notes: withAll, matched: "all_words" };
  const withSome = await withSomeWords(tx, text, search);
  if (withSome.length > 0) return { notes: withSome, matched: "some_words" };
  return { notes: await newestMatches(tx, [words.flatMap(({ byStarts }) => byStarts)], search), matched: "some_words" };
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
