// An event may hold tens of megabytes of a tool's output, and to parse that takes many times its size in memory.
// So a value past its share becomes a text with the value's two ends and its digest. Equal values stay equal.
import { sha256 } from "../platform/digest.ts";
import { parseJson } from "../platform/json.ts";
import { ABRIDGED, FIELD_BYTES } from "./event.ts";

/** An event has two fields that can be large: the call's input and its output. */
const LARGE_FIELDS = 3;

const SMALL_BYTES = 4096;
const END_BYTES = 32_768;
const MAX_MEMBERS = 1000;
const MAX_DEPTH = 4;
const LONGEST_ESCAPE = "\\u0000".length;

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] = new TextEncoder().encode(
  '"\\,:{}[]',
);

/** Without the white space around it, or a byte order mark. A JSON value starts and ends with visible ASCII. */
function trimmed(bytes: Uint8Array): Uint8Array {
  const isVisible = (byte: number): boolean => byte > 0x20 && byte < 0x7f;
  return bytes.subarray(bytes.findIndex(isVisible), bytes.findLastIndex(isVisible) + 1);
}

/** A list's values, or an object's keys and values in turn. Undefined if there are too many. */
function partsOf(container: Uint8Array): Uint8Array[] | undefined {
  const parts: Uint8Array[] = [];
  let [start, depth, isInString] = [1, 0, false];
  for (let place = 0; place < container.length; place++) {
    const byte = container[place];
    if (isInString) {
      if (byte === BACKSLASH) place++;
      else if (byte === QUOTE) isInString = false;
    } else if (byte === QUOTE) isInString = true;
    else if (byte === OPEN_OBJECT || byte === OPEN_LIST) depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) depth--;
    else if (depth === 1 && (byte === COMMA || byte === COLON)) {
      if (parts.push(trimmed(container.subarray(start, place))) > 2 * MAX_MEMBERS) return undefined;
      start = place + 1;
    }
  }
  if (depth !== 0 || isInString) throw new SyntaxError("It is cut short");
  return [...parts, trimmed(container.subarray(start, -1))].filter(({ length }) => length > 0);
}

/** A cut may fall inside an escape, so it is moved until the piece reads as a string. */
function pieceOfString(cutAt: (shift: number) => Uint8Array): string {
  for (let shift = 0; shift <= LONGEST_ESCAPE; shift++) {
    const piece = parseJson(`"${new TextDecoder().decode(cutAt(shift))}"`);
    if (typeof piece === "string") return piece;
  }
  return "";
}

function standIn(value: Uint8Array, maxBytes: number): string {
  const gap = `\n[packr left out the value with the digest] ${sha256(value)}\n`;
  if (value[0] !== QUOTE) return gap;
  const kept = Math.floor(Math.min(END_BYTES, maxBytes / 2));
  return pieceOfString((shift) => value.subarray(1, 1 + kept - shift)) + gap +
    pieceOfString((shift) => value.subarray(value.length - 1 - kept + shift, -1));
}

function fits({ length }: Uint8Array, maxBytes: number): boolean {
  return length <= Math.max(maxBytes, SMALL_BYTES);
}

function abridged(value: Uint8Array, maxBytes: number, depth: number): unknown {
  if (fits(value, maxBytes)) return JSON.parse(new TextDecoder().decode(value));
  const isContainer = value[0] === OPEN_OBJECT || value[0] === OPEN_LIST;
  const parts = isContainer && depth < MAX_DEPTH && maxBytes >= END_BYTES ? partsOf(value) : undefined;
  if (!parts) return standIn(value, maxBytes);
  const large = parts.filter(({ length }) => length > SMALL_BYTES).length;
  const share = depth === 0 && large <= LARGE_FIELDS ? maxBytes : maxBytes / large;
  const members = parts.map((part) => abridged(part, share, depth + 1));
  if (value[0] === OPEN_LIST) return members;
  const entries = members.flatMap((key, place) => place % 2 === 0 ? [[key, members[place + 1]]] : []);
  const shortened = parts.flatMap((part, place) => place % 2 === 1 && !fits(part, share) ? [members[place - 1]] : []);
  return { ...Object.fromEntries(entries), [ABRIDGED]: shortened };
}

/** Undefined if it is not JSON. */
export function parseLargeEvent(bytes: Uint8Array): unknown {
  try {
    return abridged(trimmed(bytes), FIELD_BYTES, 0);
  } catch {
    return undefined;
  }
}
