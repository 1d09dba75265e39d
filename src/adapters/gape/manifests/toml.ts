import { parse } from "smol-toml";
import { decodeText } from "../../../platform/text.ts";

export function parseToml(bytes: Uint8Array): Record<string, unknown> {
  return parse(decodeText(bytes));
}
