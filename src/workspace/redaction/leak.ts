import { isObject } from "../../platform/json.ts";

/** Anything shorter would match texts that have nothing to do with the secret, and a redaction cannot be undone. */
export const MIN_LEAK_CHARS = 6;

/** A short run of digits or hex turns up in these by chance. Changing one would break what it identifies. */
const DIGEST_OR_UUID = /^[0-9a-f-]{16,}$/;
const DIGEST_CHARS = 16;

function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** A text that must leave the record, in the spellings that it may have been stored in. */
export class Leak {
  /** Longest first, so that none is replaced only in part. */
  readonly spellings: string[];

  constructor(readonly text: string) {
    const lines = text.split(/\r?\n/);
    const plain = [lines.join("\n"), lines.join("\r\n"), text];
    // An agent may have quoted JSON that holds the text.
    this.spellings = [...new Set([...plain, ...plain.map(escaped)])].sort((a, b) => b.length - a.length);
  }

  /** The spellings as they stand in stored JSON. */
  get storedSpellings(): string[] {
    return this.spellings.map(escaped);
  }

  /** We cut long texts short when we copy them, which can leave the start of the secret before the ellipsis. */
  #withoutCutStart(text: string, marker: string): string {
    if (!text.endsWith("…")) return text;
    const kept = text.slice(0, -1);
    const opening = this.text.slice(0, MIN_LEAK_CHARS);
    for (let at = kept.indexOf(opening); at >= 0; at = kept.indexOf(opening, at + 1)) {
      if (this.text.startsWith(kept.slice(at))) return `${kept.slice(0, at)}${marker}…`;
    }
    return text;
  }

  removedFromText(text: string, marker: string): string {
    if (this.text.length < DIGEST_CHARS && DIGEST_OR_UUID.test(text)) return text;
    const whole = this.spellings.reduce((rest, spelling) => rest.split(spelling).join(marker), text);
    return this.#withoutCutStart(whole, marker);
  }

  /** Replaces it in the strings and keys of a JSON value. Numbers stay. */
  removedFrom(value: unknown, marker: string): unknown {
    if (typeof value === "string") return this.removedFromText(value, marker);
    if (Array.isArray(value)) return value.map((item) => this.removedFrom(item, marker));
    if (!isObject(value)) return value;
    const entries = Object.entries(value);
    return Object.fromEntries(
      entries.map(([key, child]) => [this.removedFromText(key, marker), this.removedFrom(child, marker)]),
    );
  }

  isIn(value: unknown): boolean {
    return JSON.stringify(this.removedFrom(value, "")) !== JSON.stringify(value);
  }
}
