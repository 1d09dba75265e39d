// Source text as tokens, without comments or layout. It is no parser: it knows strings, brackets and where statements
// end, which is enough to tell a changed assertion from a reformatted one, and it reads code that does not compile.
import type { Language } from "./names.ts";

/** No walk along a statement goes further, so hostile text costs time in proportion to its length. */
const MAX_WALK = 80;
const BASE = 0x01000193;
const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };
/** Formatters add and remove these. */
const LAYOUT = new Set(["(", ")", "{", "}", ",", ";", "\\", "await"]);
const GOES_ON_AFTER = /^([.,=+\-*/%&|\\]|=>|==|&&|\|\||and|or)$/;
const GOES_ON_BEFORE = /^([.?:+=]|=>|==|&&|\|\|)$/;
const WORD = /[\w$\u0080-\uffff]+|=>|==|&&|\|\||::|[^]/y;
const REGEX = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.){0,100}\]){1,300}\//y;
const BEFORE_REGEX = /^([(,=:[!?{;~]|=>|&&|\|\||return|match|assert_match|must_match)$/;
const RUST_CHAR = /'(?:\\.[^'\n]{0,8}|[^\\'])'/uy;
const RUST_RAW = /b?r(#{0,8})"/y;
const HEREDOC = /<<[~-]?(['"]?)([A-Z_]{2,40})\1/y;

/** 32 bits: enough to tell two texts apart, and too few to hold one. */
export function shortDigest(text: string): number {
  let digest = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) digest = Math.imul(digest ^ text.charCodeAt(at), BASE);
  return (digest ^ digest >>> 15) >>> 0;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function endOf(text: string, closing: string, from: number): number {
  const at = text.indexOf(closing, from);
  return at < 0 ? text.length : at;
}

/** The string that starts here: its content, and where it ends. One that may not span lines ends with its line. */
function stringAt(text: string, at: number, language: Language): [string, number] | undefined {
  const first = text[at]!;
  const upTo = (closing: string, from: number): [string, number] => {
    const end = endOf(text, closing, from);
    return [text.slice(from, end), end + closing.length];
  };
  const raw = language === "rust" && (first === "r" || first === "b") && matchAt(RUST_RAW, text, at);
  if (raw) return upTo(`"${raw[1]}`, at + raw[0].length);
  if (first !== '"' && first !== "'" && first !== "`") return undefined;
  if (first === "'" && language === "rust" && !matchAt(RUST_CHAR, text, at)) return undefined;
  const triple = first.repeat(3);
  if (["python", "jvm", "csharp"].includes(language) && text.startsWith(triple, at)) return upTo(triple, at + 3);
  if ((language === "go" && first === "`") || (language === "csharp" && text[at - 1] === "@")) {
    return upTo(first, at + 1);
  }
  const spansLines = language === "rust" || (language === "js" && first === "`");
  let end = at + 1;
  while (end < text.length && text[end] !== first && (spansLines || text[end] !== "\n")) {
    end += text[end] === "\\" ? 2 : 1;
  }
  return [text.slice(at + 1, end).replace(/\\(['"`])/g, "$1"), text[end] === "\n" ? end : end + 1];
}

export class Tokens {
  /** A string is `"` and its content, whatever its quotes were. */
  readonly texts: string[] = [];
  /** For the first token of a line, its column. For any other, -1. */
  readonly indents: number[] = [];
  /** For each token, the bracket that it lies in, or -1. */
  readonly parents: number[] = [];
  readonly #partners = new Map<number, number>();
  /** Running digests and counts, from which that of any stretch follows at once. */
  readonly #sums = [0];
  readonly #counts = [0];
  readonly #powers = [1];
  readonly #open: number[] = [];

  constructor(text: string, readonly language: Language) {
    const hasHashComments = ["python", "ruby", "shell"].includes(language);
    const hasRegexes = language === "js" || language === "ruby";
    let [lineStart, isFirst, heredoc] = [0, true, ""];
    for (let at = 0; at < text.length;) {
      const char = text[at]!;
      if (char === "\n" && heredoc) {
        const closing = new RegExp(`\\n[ \\t]*${heredoc}\\b`, "g");
        const end = matchAt(closing, text, at) ? closing.lastIndex : text.length;
        this.#add(`"${text.slice(at, end).replace(/\s+/g, " ")}`, -1);
        [at, heredoc] = [end, ""];
      } else if (char === "\n") [lineStart, isFirst] = [++at, true];
      else if (char <= " " || char === "\ufeff") at++;
      else if (hasHashComments ? char === "#" && !/[${]/.test(text[at - 1] ?? "") : text.startsWith("//", at)) {
        at = endOf(text, "\n", at);
      } else if (!hasHashComments && text.startsWith("/*", at)) at = endOf(text, "*/", at + 2) + 2;
      else if (language === "ruby" && at === lineStart && text.startsWith("=begin", at)) {
        at = endOf(text, "\n=end", at) + 5;
      } else {
        if (char === "<" && hasHashComments && language !== "python") heredoc ||= matchAt(HEREDOC, text, at)?.[2] ?? "";
        const string = stringAt(text, at, language);
        const isRegex = char === "/" && hasRegexes && BEFORE_REGEX.test(this.at(this.length - 1));
        const word = string ? `"${string[0]}` : ((isRegex && matchAt(REGEX, text, at)) || matchAt(WORD, text, at))![0];
        this.#add(word, isFirst ? at - lineStart : -1);
        [at, isFirst] = [string ? string[1] : at + word.length, false];
      }
    }
  }

  #add(text: string, indent: number): void {
    const place = this.length;
    if (text.length === 1 && OPENERS[text] === this.at(this.#open.at(-1) ?? -1)) {
      const opener = this.#open.pop()!;
      this.#partners.set(opener, place).set(place, opener);
    }
    this.texts.push(text);
    this.indents.push(indent);
    this.parents.push(this.#open.at(-1) ?? -1);
    if (text === "(" || text === "[" || text === "{") this.#open.push(place);
    const [sum, isLayout] = [this.#sums[place]!, LAYOUT.has(text)];
    this.#sums.push(isLayout ? sum : (Math.imul(sum, BASE) + shortDigest(text)) | 0);
    this.#counts.push(this.#counts[place]! + Number(!isLayout));
    this.#powers.push(Math.imul(this.#powers[place]!, BASE));
  }

  get length(): number {
    return this.texts.length;
  }

  at(place: number): string {
    return this.texts[place] ?? "";
  }

  startsLine(place: number): boolean {
    return (this.indents[place] ?? 0) >= 0;
  }

  /** The bracket that pairs with this one. Any other token is its own partner. */
  partner(place: number): number {
    return this.#partners.get(place) ?? place;
  }

  /** The place after this token, or after all that it opens. */
  next(place: number): number {
    return Math.max(place, this.partner(place)) + 1;
  }

  /** Of the tokens from `start` to just before `end`. */
  digest(start: number, end: number): number {
    const [from, to] = [Math.min(start, end, this.length), Math.min(end, this.length)];
    const power = this.#powers[this.#counts[to]! - this.#counts[from]!]!;
    return (this.#sums[to]! - Math.imul(this.#sums[from]!, power)) >>> 0;
  }

  #breaksBefore(place: number): boolean {
    const before = this.at(place - 1);
    if (before === ";") return true;
    if (!this.startsLine(place)) return false;
    if (this.language === "shell") return !/^(\\|&&|\|\|?)$/.test(before);
    // In Ruby this closes a block's parameters.
    if (this.language === "ruby" && before === "|") return true;
    return !GOES_ON_AFTER.test(before) && !GOES_ON_BEFORE.test(this.at(place));
  }

  statementStart(place: number): number {
    const first = (this.parents[place] ?? -1) + 1;
    for (let steps = 0; steps < MAX_WALK && place > first && !this.#breaksBefore(place); steps++) {
      place = Math.min(place - 1, this.partner(place - 1));
    }
    return place;
  }

  /** The first of these tokens in the rest of the statement, outside any brackets. With none, the statement's end. */
  seek(place: number, ...wanted: string[]): number {
    for (let steps = 0; steps < MAX_WALK; steps++) {
      place = this.next(place);
      const isOver = place >= this.length || this.partner(place) < place || this.#breaksBefore(place);
      if (isOver || wanted.includes(this.at(place))) break;
    }
    return place;
  }

  /** The end of the block that the line at `place` opens by indentation. */
  indentedEnd(place: number): number {
    const indent = this.indents[this.statementStart(place)] ?? 0;
    do place = this.next(place); while (
      place < this.length && !(this.startsLine(place) && this.indents[place]! <= indent)
    );
    return place;
  }

  /** Where each item between this bracket and its partner starts and ends. */
  items(opener: number): [number, number][] {
    const items: [number, number][] = [];
    const close = this.partner(opener);
    for (let [start, place] = [opener + 1, opener + 1]; place <= close; place = this.next(place)) {
      if (place < close && this.at(place) !== ",") continue;
      if (place > start) items.push([start, place]);
      start = place + 1;
    }
    return items;
  }
}
