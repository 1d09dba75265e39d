import { parse } from "yaml";
import { decodeText } from "../../../platform/text.ts";

/** The library's warnings are off because they quote the file. */
export function parseYaml(bytes: Uint8Array): unknown {
  return parse(decodeText(bytes), { merge: true, logLevel: "error" });
}

/** Every value stays text, or version 1.10 would become 1.1. */
export function parseYamlAsText(bytes: Uint8Array): unknown {
  return parse(decodeText(bytes), { merge: true, logLevel: "error", schema: "failsafe" });
}
