import { stemmer } from "stemmer";
import { sha256 } from "../../platform/digest.ts";
import type { Alternatives } from "../../store/text_index.ts";
import { MAX_WORD_CHARS, normalised, type Word, wordsOf } from "./words.ts";

/** No word holds these marks, so the term of a part or a start is never that of a whole word. */
const PART_MARK = "¦";
const START_MARK = "¬";

const MIN_START_CHARS = 3;
const MAX_START_CHARS = 16;

/** Of one note's parts and starts together. It keeps the largest note within PostgreSQL's megabyte for a vector. */
const MAX_PARTIAL_TERMS = 6000;

/** A commit or a digest, which people shorten to any length. */
const HEX_DIGEST = /^[0-9a-f]{12,}$/;
const MIN_DIGEST_START_CHARS = 7;

/** A term holds no ASCII but letters and digits, so that neither engine can read syntax into one. */
function withoutSyntax(word: string): string {
  return word.replaceAll("+", "＋").replaceAll("#", "＃");
}

function wordTerm(word: string): string {
  if (/^[a-z]+$/.test(word)) return stemmer(word.slice(0, MAX_WORD_CHARS));
  return withoutSyntax([...word].slice(0, MAX_WORD_CHARS).join(""));
}

function partTerm(word: string): string {
  return PART_MARK + wordTerm(word);
}

/** The terms of a word on its own, and as a part of a name. */
export function wholeOrPart(term: string): string[] {
  return [term, PART_MARK + term];
}

/** Not stemmed: "migrati" starts "migration", but not its stem. */
function startTerm(start: string): string {
  return START_MARK + withoutSyntax(start);
}

/** None ends inside a number, because 413 is not the start of 4130 to anyone who looks for it. */
function startsOf(word: string): string[] {
  const characters = [...word];
  const starts: string[] = [];
  let start = "";
  for (const [index, character] of characters.slice(0, MAX_START_CHARS).entries()) {
    start += character;
    const length = index + 1;
    if (length < MIN_START_CHARS || length === characters.length) continue;
    const cutsNumber = /^\d\d/.test(character + characters[length]);
    if (!cutsNumber || (length >= MIN_DIGEST_START_CHARS && HEX_DIGEST.test(word))) starts.push(start);
  }
  return starts;
}

/** A start may begin at any part and run on into the next, so that "github" finds `useGitHubToken` and `useGitHub`. */
function startsWithin({ text, parts }: Word): string[] {
  const tails = parts.slice(1).map((_, index) => parts.slice(index + 1).join(""));
  const wholeTails = tails.slice(0, -1).filter((tail) => tail.length <= MAX_START_CHARS);
  return [...[text, ...tails].flatMap(startsOf), ...wholeTails];
}

/** An unspaced run is found by its pairs of characters, which needs no dictionary. */
function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.slice(1).map((character, index) => characters[index] + character);
}

/**
 * Each start of a word is a term of its own. The engines' prefix queries would read the notes of every word with that
 * start, which costs more as notes are added.
 */
export function indexTerms(text: string): string[] {
  const words = wordsOf(text);
  const whole = words.flatMap(({ text, unspaced }) => unspaced ? [...text, ...pairsOf(text)] : wordTerm(text));
  const parts = words.flatMap(({ parts }) => parts.map(partTerm));
  const distinct = new Map(
    words.filter(({ unspaced }) => !unspaced).map((word) => [word.parts.join() + word.text, word]),
  );
  const starts = new Set([...distinct.values()].flatMap(startsWithin));
  return [...whole, ...[...parts, ...[...starts].map(startTerm)].slice(0, MAX_PARTIAL_TERMS)];
}

/** The ways in which a note can hold one word of a query. Each takes in the one before it. */
export interface SoughtWord {
  whole: string;
  /** Also as a part of a name. If the word is itself a name, also as its parts. */
  byParts: Alternatives;
  /** Also as the start of a longer word. */
  byStarts: Alternatives;
}

function soughtWord(text: string, parts: string[] = []): SoughtWord {
  const whole = wordTerm(text);
  const length = [...text].length;
  const asStart = length >= MIN_START_CHARS && length <= MAX_START_CHARS ? [startTerm(text)] : [];
  if (parts.length === 0) {
    const byParts = wholeOrPart(whole);
    return { whole, byParts, byStarts: [...byParts, ...asStart] };
  }
  const ofParts = parts.map((part) => soughtWord(part));
  return {
    whole,
    byParts: [whole, ofParts.map(({ byParts }) => byParts)],
    byStarts: [whole, PART_MARK + whole, ...asStart, ofParts.map(({ byStarts }) => byStarts)],
  };
}

export function soughtWords(query: string): SoughtWord[] {
  const sought = wordsOf(query).flatMap(({ text, parts, unspaced }) => {
    if (!unspaced) return soughtWord(text, parts);
    const pairs = pairsOf(text);
    return (pairs.length > 0 ? pairs : [text]).map((whole) => ({ whole, byParts: [whole], byStarts: [whole] }));
  });
  return [...new Map(sought.map((word) => [word.whole, word])).values()];
}

/** Each word of a text and each part of a name, as the term of a whole word, as often as it occurs. */
export function plainTerms(words: Word[], keeps: (word: string) => boolean = () => true): string[] {
  const terms: string[] = [];
  for (const { text, parts, unspaced } of words) {
    if (unspaced) terms.push(...([...text].length > 1 ? pairsOf(text) : [text]));
    else for (const word of [text, ...parts]) if (keeps(word)) terms.push(wordTerm(word));
  }
  return terms;
}

export function wholeWordTerms(text: string): string[] {
  return soughtWords(text).map(({ whole }) => whole);
}

/** Matches the notes of one project, and no word or tag. */
export function projectTerm(project: string): string {
  return `／${sha256(project).slice(0, 16)}`;
}

/** Matches one whole tag, and no word. */
export function tagTerm(tag: string): string {
  return `＠${sha256(normalised(tag).trim()).slice(0, 16)}`;
}
