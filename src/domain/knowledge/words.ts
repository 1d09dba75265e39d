/** Scripts that put no space between words, or that glue particles to them. */
const UNSPACED = String
  .raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const TOKENS = new RegExp(
  String
    .raw`([${UNSPACED}]+)|([[\p{L}\p{N}\p{M}]--[${UNSPACED}]]+(?:(?:\+\+|#)(?![a-zA-Z]))?|\p{Extended_Pictographic})`,
  "gv",
);

/**
 * Where a new part of a name begins: at a capital after a small letter (`get|User`), and at a capitalised word after an
 * acronym or a digit (`HTTP|Server`, `utf8|Decoder`). The plural of an acronym (`URLs`) stays whole.
 */
const PART_BOUNDARY =
  /(?<=\p{Ll}\p{N}*)(?=\p{Lu})|(?<=\p{Lu}\p{N}+)(?=\p{Lu}\p{Ll})|(?<=\p{Lu})(?=\p{Lu}(?!s(?!\p{Ll}))\p{Ll})/u;

/** A longer word is cut to this length, and is taken for encoded data, which has no parts. */
export const MAX_WORD_CHARS = 64;

export interface Word {
  /** In small letters. */
  text: string;
  /** The parts of a camelCase or PascalCase name. Any other word has none. */
  parts: string[];
  /** Whether this is a run of a script without spaces, and so may be many words. */
  unspaced: boolean;
}

function withoutAccents(text: string): string {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]|\ufe0f/g, "").normalize("NFC");
}

function inSmallLetters(text: string): string {
  return text.toLowerCase().replaceAll("ß", "ss").replaceAll("ς", "σ");
}

/** Case, width, accents and variation selectors make no difference. */
export function normalised(text: string): string {
  return inSmallLetters(withoutAccents(text));
}

/** Any punctuation ends a word, so a snake_case, kebab-case or dotted name is several words. */
export function wordsOf(text: string): Word[] {
  return [...withoutAccents(text).matchAll(TOKENS)].map(([token, run]) => {
    const small = inSmallLetters(token);
    const pieces = small === token || token.length > MAX_WORD_CHARS ? [] : token.split(PART_BOUNDARY);
    return { text: small, parts: pieces.length > 1 ? pieces.map(inSmallLetters) : [], unspaced: run !== undefined };
  });
}
