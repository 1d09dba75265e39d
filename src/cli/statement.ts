import { storableText } from "../platform/json.ts";
import { withoutProofs } from "../platform/redaction.ts";
import { required, UsageError } from "./command.ts";

const MAX_STATEMENT_CHARS = 800;

/** Checks a person's free text, which will be stored in the record and shown to agents. */
export function statement(name: string, value: string | undefined, maxChars: number = MAX_STATEMENT_CHARS): string {
  const text = withoutProofs(storableText(required(name, value))).trim();
  if (text && text.length <= maxChars) return text;
  throw new UsageError(`${name} must hold 1 to ${maxChars} characters`);
}
