import { stemmer } from "stemmer";
import { sha256 } from "../../platform/digest.ts";

/** Scripts that put no space between words, or that glue particles to them. */
const UNSPACED = String
  .raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const TOKENS = new RegExp(
  String.raw`([${UNSPACED}]+)|([[\p{L}\p{N}\p{M}]--[${UNSPACED}]]+(?:(?:\+\+|#)(?![a-z]))?|\p{Extended_Pictographic})`,
  "gv",
);
const MAX_TERM_CHARS = 64;

/** Case, width, accents and variation selectors make no difference. */
function normalised(text: string): string {
  return text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]|\ufe0f/g, "").replaceAll("ß", "ss")
    .replaceAll("ς", "σ").normalize("NFC");
}

/** A term holds no ASCII but letters and digits, so that neither engine can read syntax into one. */
function wordTerm(word: string): string {
  if (/^[a-z]+$/.test(word)) return stemmer(word.slice(0, MAX_TERM_CHARS));
  return [...word].slice(0, MAX_TERM_CHARS).join("").replaceAll("+", "＋").replaceAll("#", "＃");
}

/** An unspaced run is found by its pairs of characters, which needs no dictionary. */
function termsOf(text: string, termsOfRun: (characters: string[], pairs: string[]) => string[]): string[] {
  return [...normalised(text).matchAll(TOKENS)].flatMap(([token, run]) => {
    if (!run) return wordTerm(token);
    const characters = [...run];
    return termsOfRun(characters, characters.slice(1).map((character, index) => characters[index] + character));
  });
}

export function indexTerms(text: string): string[] {
  return termsOf(text, (characters, pairs) => [...characters, ...pairs]);
}

export function queryTerms(text: string): string[] {
  return [...new Set(termsOf(text, (characters, pairs) => pairs.length > 0 ? pairs : characters))];
}

/** Matches one whole tag, and no word. */
export function tagTerm(tag: string): string {
  return `＠${sha256(normalised(tag).trim()).slice(0, 16)}`;
}
