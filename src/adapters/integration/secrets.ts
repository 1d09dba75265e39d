// Which places in an integration request hold secrets, and the findings that report them.
import { isObject, type JsonObject, stringOf } from "../../platform/json.ts";
import {
  isSecretFlag,
  isSecretName,
  REDACTED,
  withoutAssignedSecrets,
  withoutSecretShapes,
} from "../../platform/redaction.ts";
import { type Finding, finding, type Path } from "./document/findings.ts";

/** `env:NAME`, `file:/path`, `vault:kv/billing` and the like. They say where a secret is kept, and are not secret. */
const SECRET_REFERENCE =
  /^(?:env:[A-Za-z_]\w*|(?:file|vault|keychain|keyring|secret|secrets|op|arn|aws-sm|gcp-sm|azure-kv):\S.*)$/;

/** `{token}`, `$TOKEN` or `<token>`. */
const PLACEHOLDER = /^[{$<]/;
const EXAMPLE_KEY = /^(x-)?examples?$/;

/** Where a value lies in the request, and the object or list that holds it. */
interface Position {
  path: Path;
  parent: JsonObject | unknown[];
}

export function isSecretReference(text: string | undefined): boolean {
  return SECRET_REFERENCE.test(text ?? "");
}

/** Whether the place of a text says that it is a secret, whatever it looks like. */
function isSecretByPlace(text: string, { path, parent }: Position): boolean {
  const key = path.at(-1);
  const parentKey = path.at(-2);
  if (isSecretReference(text)) return false;
  if (path[0] === "credentials") return key !== "scheme";
  if (text === "" || PLACEHOLDER.test(text)) return false;
  // The keys of OAuth scopes and of discriminator mappings are the author's own names, and may well be "password".
  if (parentKey === "scopes" || parentKey === "mapping") return false;
  if (Array.isArray(parent)) {
    const previousArgument = stringOf(parent[Number(key) - 1]);
    return isSecretFlag(previousArgument) && !text.startsWith("-");
  }
  // A default is a secret when the parameter or property that it belongs to is one.
  if (key === "default" || key === "const") return isSecretName(stringOf(parent.name ?? parentKey));
  return isSecretName(String(key));
}

function maskedText(text: string, place: Position): string {
  if (isSecretByPlace(text, place)) return REDACTED;
  const masked = withoutSecretShapes(text);
  // In prose, `api_key=abc` usually only shows how a key is passed.
  const key = place.path.at(-1);
  return key === "description" || key === "summary" ? masked : withoutAssignedSecrets(masked);
}

function secretFinding(path: Path): Finding {
  const isInExample = path.some((key) => EXAMPLE_KEY.test(String(key)));
  return finding(isInExample ? "SECRET_IN_EXAMPLE" : "INLINE_SECRET", path, "This holds what looks like a secret");
}

function redactObject(object: JsonObject, path: Path, findings: Finding[]): JsonObject {
  const entries = Object.entries(object).map(([key, child]) => {
    const maskedKey = withoutSecretShapes(key);
    if (maskedKey !== key) findings.push(secretFinding(path));
    const copy = redactValue(child, { path: [...path, maskedKey], parent: object }, findings);
    // An OpenAPI 3 parameter keeps its default one level below its name, in its schema.
    if (
      key === "schema" && isObject(child) && typeof child.default === "string" && isSecretName(stringOf(object.name))
    ) {
      const defaultPlace = { path: [...path, key, "default"], parent: object };
      (copy as JsonObject).default = redactValue(child.default, defaultPlace, findings);
    }
    return [maskedKey, copy];
  });
  return Object.fromEntries(entries);
}

function redactValue(value: unknown, place: Position, findings: Finding[]): unknown {
  const { path } = place;
  if (typeof value === "string") {
    const masked = maskedText(value, place);
    if (masked !== value) findings.push(secretFinding(path));
    return masked;
  }
  // A PIN, or a password that was typed without quotes.
  if (typeof value === "number" && path[0] === "credentials" && isSecretName(String(path.at(-1)))) {
    findings.push(secretFinding(path));
    return REDACTED;
  }
  if (Array.isArray(value)) {
    return value.map((item, index) => redactValue(item, { path: [...path, index], parent: value }, findings));
  }
  return isObject(value) ? redactObject(value, path, findings) : value;
}

/** A copy without its secrets. Everything else reads only this copy, so no result, finding or file can echo one. */
export function redactRequest(request: unknown, findings: Finding[]): unknown {
  return redactValue(request, { path: [], parent: [] }, findings);
}
