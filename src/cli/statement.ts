import { storableText } from "../platform/json.ts";
import { maskingNotice, withoutProofs, withoutSecretShapes } from "../platform/redaction.ts";
import { required, UsageError } from "./command.ts";
import { warn } from "./output.ts";

const MAX_STATEMENT_CHARS = 800;

/** Checks a person's free text and masks its secrets, because it will be stored in the record and shown to agents. */
export function statement(name: string, value: string | undefined, maxChars: number = MAX_STATEMENT_CHARS): string {
  const given = storableText(required(name, value)).trim();
  const text = withoutProofs(withoutSecretShapes(given));
  if (text !== given) warn(maskingNotice([name]));
  if (text && text.length <= maxChars) return text;
  throw new UsageError(`${name} must hold 1 to ${maxChars} characters`);
}
