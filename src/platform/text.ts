import { Buffer } from "node:buffer";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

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

/** Text as editors and PowerShell save it: UTF-8, or UTF-8 or UTF-16 with a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** Undefined if the bytes are not text. With `isStart`, they may end in the middle of a character. */
function textOf(bytes: Uint8Array, isStart = false): string | undefined {
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes, { stream: isStart });
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

/** As `decodeText`, for a file in which a replaced character would change the meaning. Throws a SyntaxError. */
export function decodeTextStrictly(bytes: Uint8Array): string {
  const text = textOf(bytes);
  if (text !== undefined) return text;
  // The decoder does not say where it failed, so the longest start that it accepts is found by halving.
  let good = 0;
  for (let bad = bytes.length; bad - good > 1;) {
    const middle = (good + bad) >> 1;
    if (textOf(bytes.subarray(0, middle), true) === undefined) bad = middle;
    else good = middle;
  }
  const line = decodeText(bytes.subarray(0, good)).split(/\r\n?|\n/).length;
  throw new SyntaxError(`line ${line} holds bytes that are not UTF-8 text; save the file as UTF-8`);
}
