import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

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
