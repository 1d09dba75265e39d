// Ranks the notes that hold only some words of a query. It is done here, and not by the engines, so that both rank
// alike, and so that a word counts the same on its own and inside a name.
import type { Note } from "./notes.ts";
import { plainTerms } from "./terms.ts";
import { type Word, wordsOf } from "./words.ts";

/** BM25's usual k1 and b: how soon repeating a word stops counting, and how much a long text is held against it. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

/** BM25's inverse document frequency. */
export function rarity(holders: number, notes: number): number {
  return Math.log(1 + (notes - holders + 0.5) / (holders + 0.5));
}

/** The summary counts twice, as it does in the index. */
const FIELDS: { worth: number; textOf(note: Note): string }[] = [
  { worth: 2, textOf: ({ state }) => state.summary },
  { worth: 1, textOf: ({ state }) => [...state.tags, state.details ?? ""].join("\n") },
];

/** Best first by BM25F, given the weight of each term. Lengths are measured against the average of these notes. */
export function bestFirst(notes: Note[], weights: Map<string, number>): Note[] {
  // Stemming is the costly step, and never changes a word's first letter.
  const initials = new Set([...weights.keys()].map((term) => term[0]));
  const termsOf = (words: Word[]): string[] => plainTerms(words, (word) => initials.has(word[0]));
  const counted = notes.map((note) => ({ note, counts: new Map<string, number>() }));
  for (const { worth, textOf } of FIELDS) {
    const texts = counted.map(({ note, counts }) => ({ counts, words: wordsOf(textOf(note)) }));
    const average = texts.reduce((sum, { words }) => sum + words.length, 0) / texts.length;
    for (const { counts, words } of texts) {
      const each = worth / (1 - LENGTH_EFFECT + LENGTH_EFFECT * words.length / average);
      for (const term of termsOf(words)) if (weights.has(term)) counts.set(term, (counts.get(term) ?? 0) + each);
    }
  }
  const scored = counted.map(({ note, counts }) => {
    let score = 0;
    for (const [term, count] of counts) score += (weights.get(term) ?? 0) * count / (count + SATURATION);
    return { note, score };
  });
  return scored.sort((a, b) => b.score - a.score).map(({ note }) => note);
}
