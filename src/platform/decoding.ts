import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Text as editors and PowerShell save it: UTF-8, or UTF-8 or UTF-16 with a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
