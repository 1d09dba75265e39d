import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { decodeTextStrictly } from "./text.ts";

/** Reads JSON that a person wrote: comments and trailing commas are fine. Throws a SyntaxError that names the line. */
export function parseJsonc(bytes: Uint8Array): unknown {
  const text = decodeTextStrictly(bytes);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  const lines = text.slice(0, first.offset).split(/\r\n?|\n/);
  const kind = printParseErrorCode(first.error);
  const hint = kind === "InvalidEscapeCharacter" ? "; write each backslash of a Windows path twice, or use /" : "";
  throw new SyntaxError(`not JSON at line ${lines.length}, column ${(lines.at(-1) ?? "").length + 1}: ${kind}${hint}`);
}
