import { parse } from "smol-toml";
import { decodeText } from "../../../platform/decoding.ts";

export function parseToml(bytes: Uint8Array): Record<string, unknown> {
  return parse(decodeText(bytes));
}
