// Makes hostile inputs out of valid ones.
import { Buffer } from "node:buffer";
import { parseJson } from "../../../src/platform/json.ts";

/** What opens, closes, escapes or separates something in at least one of the formats. */
const MARKS = [
  ...` \t\n\r\0\\/'"\`$(){}[]<>#*?!&|;:,.=-+_@%~^0a\xff`,
  ...["\\\n", "\r\n", "$(", "${", "$((", "<<", "<<a\n", "<!--", "<a>", "**/", "../", "*a", "- ", '{"a":', "a.", "a "],
  ...["__proto__", "constructor", "toString", "null", "[]", "{}", "-1", "1e999", "\\ud800", "\xef\xbb\xbf", "\xff\xfe"],
];

const ODD_VALUES = [null, true, -1, 1e308, "", "#", "__proto__", [], [null], [[]], {}, { $ref: "#" }, { toString: 1 }];

/** Each object or array in a document, with each of its keys. */
function placesIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

/** Text here has one character for each byte, so that binary formats and broken UTF-8 are covered too. */
const tokensOf = (bytes) => Buffer.from(bytes).toString("latin1").match(/\w+|[^]/g) ?? [];
const bytesOf = (tokens) => Buffer.from(tokens.join(""), "latin1");

export class Inputs {
  #samples;

  constructor(samples, readonly random) {
    this.#samples = samples.map(tokensOf);
  }

  #below = (count) => Math.floor(this.random() * count);
  #oneOf = (items) => items[this.#below(items.length)];

  /** A mark, or a few tokens of a valid input. */
  #piece() {
    if (this.random() < 0.5) return this.#oneOf(MARKS);
    const tokens = this.#oneOf(this.#samples);
    const start = this.#below(tokens.length);
    return tokens.slice(start, start + 1 + this.#below(4)).join("");
  }

  noise() {
    const next = this.random() < 0.2 ? () => String.fromCharCode(this.#below(256)) : () => this.#piece();
    return bytesOf(Array.from({ length: this.#below(30) }, next));
  }

  /** A valid input with a few pieces added, dropped or replaced. Sometimes it is cut short too. */
  mutation() {
    const tokens = [...this.#oneOf(this.#samples)];
    for (let edits = 1 + this.#below(3); edits > 0; edits--) {
      tokens.splice(this.#below(tokens.length + 1), this.#below(3), this.random() < 0.8 ? this.#piece() : "");
    }
    return bytesOf(this.random() < 0.1 ? tokens.slice(0, this.#below(tokens.length)) : tokens);
  }

  /** Where the format is JSON, a valid input with a value of another type or from another place. It still parses. */
  retyped() {
    const document = parseJson(bytesOf(this.#oneOf(this.#samples)).toString());
    const places = placesIn(document);
    if (places.length === 0) return this.mutation();
    const [[holder, key], [otherHolder, otherKey]] = [this.#oneOf(places), this.#oneOf(places)];
    holder[key] = structuredClone(this.random() < 0.7 ? this.#oneOf(ODD_VALUES) : otherHolder[otherKey]);
    return Buffer.from(JSON.stringify(document));
  }

  /** A valid input that one piece, said over and over, swells to about `size`: a long run, or deep nesting. */
  swollen(size) {
    const tokens = [...this.#oneOf(this.#samples)];
    const at = this.#below(tokens.length + 1);
    const inPlace = tokens.slice(at, at + 1 + this.#below(6)).join("");
    const opening = this.#oneOf([inPlace, inPlace, " ", this.#piece(), this.#piece()]) || " ";
    const closing = this.random() < 0.2 ? this.#oneOf([")", "]", "}", "</a>", this.#piece()]) : "";
    const times = Math.max(2, Math.floor((size - bytesOf(tokens).length - 100) / (opening + closing).length));
    // A pattern backtracks when what follows the run does not fit.
    const spoiler = this.random() < 0.5 ? this.#oneOf(MARKS) : "";
    tokens.splice(at, 0, opening.repeat(times), spoiler, closing.repeat(times));
    return bytesOf(tokens);
  }
}
