import type * as z from "zod";
import type { ErrorCode } from "../platform/error_codes.ts";
import { parseJsonc } from "../platform/jsonc.ts";
import { messageOf, Refusal, refuseProblems } from "../platform/refusal.ts";
import { problemsOf } from "../platform/schemas.ts";

/** Parses a file that a person may have written, and reports every problem in it under one code. */
export function parseDocument<Schema extends z.ZodType>(
  name: string,
  bytes: Uint8Array,
  schema: Schema,
  code: ErrorCode,
): z.output<Schema> {
  let value: unknown;
  try {
    value = parseJsonc(bytes);
  } catch (error) {
    throw new Refusal(code, `${name}: ${messageOf(error)}`);
  }
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw refuseProblems(code, problemsOf(parsed.error));
  return parsed.data;
}
