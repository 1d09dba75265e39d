import { Buffer } from "node:buffer";

/** For any name that a caller chooses. */
export const MAX_ID_CHARS = 128;

const strictUtf8 = new TextDecoder("utf-8", { fatal: true });

/** For the wire, where nothing may run on text that was repaired by guesswork. Throws on a bad byte. */
export function decodeStrictUtf8(bytes: Uint8Array): string {
  return strictUtf8.decode(bytes);
}

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

export function prettyJson(value: unknown): string {
  return JSON.stringify(value, null, 2) + "\n";
}

export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : text.slice(0, maxChars - 1).toWellFormed() + "…";
}

/** Cut to fit a result's budget, which counts bytes of JSON. */
export function clipBytes(text: string, maxBytes: number): string {
  const size = jsonBytes(text);
  if (size <= maxBytes) return text;
  // Characters differ in size, so a cut in proportion may need another.
  const fittingChars = Math.floor(text.length * maxBytes / size) - 1;
  return clipBytes(clip(text, fittingChars), maxBytes);
}

/** Spells out control and direction characters, so that stored text cannot drive a terminal. JSON stays valid. */
export function printable(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
