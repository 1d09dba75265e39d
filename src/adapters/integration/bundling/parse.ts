import { visit } from "yaml";
import { isObject, type JsonObject, storableJson } from "../../../platform/json.ts";
import { parseJsonc } from "../../../platform/jsonc.ts";
import { messageOf } from "../../../platform/refusal.ts";
import { decodeText } from "../../../platform/text.ts";
import { parseYamlDocument } from "../../../platform/yaml.ts";

const MAX_ALIAS_USES = 10_000;

/** A comment or an object. A YAML file may start with `/pets:` or with `{type: string}`. */
const START_OF_JSON = /^\s*(\/[/*]|\{(?!\s*[$A-Za-z]))/;

const TEXT_FIELDS = ["name", "operationId", "pattern", "version"];
const VALUE_KEYWORDS = ["enum", "const", "default"];

/** A schema that takes its type from another may be text too. If it proves to be a number, the converter restores it. */
function mayBeText({ type, $ref, allOf }: JsonObject): boolean {
  if (type === undefined) return $ref !== undefined || allOf !== undefined;
  return [type].flat().includes("string") && [type].flat().every((one) => one === "string" || one === "null");
}

/** Puts the author's own spelling back wherever the description calls for text. `spelled` has the shape of `value`. */
function restoreSpelling(value: unknown, spelled: unknown): void {
  if (typeof value !== "object" || value === null) return;
  const [target, source] = [value as JsonObject, spelled as JsonObject];
  for (const [key, child] of Object.entries(target)) {
    const isText = (TEXT_FIELDS.includes(key) && !isObject(child)) || (key === "required" && Array.isArray(child)) ||
      (VALUE_KEYWORDS.includes(key) && !isObject(child) && mayBeText(target));
    if (isText) target[key] = source[key];
    else restoreSpelling(child, source[key]);
  }
}

/** YAML reads an unquoted 08 as 8 and 1.10 as 1.1, so the document is also read with such scalars left as written. */
function parseYaml(text: string): unknown {
  // YAML allows a lone CR as a line break, and this parser does not.
  const document = parseYamlDocument(text.replace(/\r(?!\n)/g, "\n"));
  const respelled: { value: unknown; source?: string }[] = [];
  visit(document, {
    Scalar(place, scalar) {
      const isTyped = typeof scalar.value === "number" || typeof scalar.value === "boolean";
      if (!isTyped || String(scalar.value) === scalar.source) return;
      if (place === "key") scalar.value = scalar.source;
      else respelled.push(scalar);
    },
  });
  const read = (): unknown => storableJson(document.toJS({ maxAliasCount: MAX_ALIAS_USES }));
  const value = read();
  if (respelled.length === 0) return value;
  for (const scalar of respelled) scalar.value = scalar.source;
  restoreSpelling(value, read());
  return value;
}

/** One file of a description, as JSON or YAML. Throws a SyntaxError. */
export function parseDescriptionFile(bytes: Uint8Array): unknown {
  const text = decodeText(bytes);
  try {
    return START_OF_JSON.test(text) ? storableJson(parseJsonc(bytes)) : parseYaml(text);
  } catch (error) {
    // Only the first line of the parser's message is kept: the others quote the file, which may hold a secret.
    throw new SyntaxError(messageOf(error).split("\n")[0]);
  }
}
