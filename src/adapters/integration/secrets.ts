import { isObject, type JsonObject } from "../../platform/json.ts";
import { type Finding, finding, type Path } from "./document/findings.ts";

const REDACTED = "[redacted]";

const SECRET_SHAPES = new RegExp(
  [
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^]*/,
    /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
    /\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|AIza)(?=[\w-]{0,64}\d)[\w-]{12,}/,
    // The names of SSH's hardware key types start the same way.
    /\bsk-(?!ssh-|ecdsa-)(?=[\w-]{0,64}\d)[\w-]{12,}/,
    /\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]*/,
    /(?<=\bBearer )(?=[\w.~+/-]{0,64}\d)[\w.~+/=-]{16,}/,
    /(?<=:\/\/[^\s/:@{}<>]{0,100}:)[^\s/@{}<>$]{1,200}(?=@)/,
  ].map(({ source }) => source).join("|"),
  "g",
);

const SECRET_WORD = "(?:password|passwd|secret|api[-_]?key|(?:access|auth|api|private)[-_]?token|authorization)";
const SECRET_NAME = new RegExp(`${SECRET_WORD}$|^token$`, "i");
const SECRET_FLAG = new RegExp(`^--?[\\w-]{0,30}(?:${SECRET_WORD}|token)$`, "i");
const SECRET_ASSIGNMENT = new RegExp(
  `(?<=(?:^|[\\s?&-])[\\w-]{0,30}(?:${SECRET_WORD}|token)=)[^\\s&{$<"'][^\\s&]*`,
  "gi",
);

/** `env:NAME`, `file:/path`, `vault:kv/billing` and the like: where a secret is kept, and never the secret. */
const REFERENCE =
  /^(?:env:[A-Za-z_]\w*|(?:file|vault|keychain|keyring|secret|secrets|op|arn|aws-sm|gcp-sm|azure-kv):\S.*)$/;

export function isReference(text: string | undefined): boolean {
  return REFERENCE.test(text ?? "");
}

/** Whether the place of a text says that it is a secret, whatever it looks like. */
function holdsSecret(text: string, path: Path, parent: JsonObject | unknown[]): boolean {
  const key = path.at(-1) as string | number;
  if (path[0] === "credentials") return key !== "scheme" && !REFERENCE.test(text);
  if (
    text === "" || /^[{$<]/.test(text) || REFERENCE.test(text) || path.at(-2) === "scopes" || path.at(-2) === "mapping"
  ) return false;
  if (Array.isArray(parent)) return SECRET_FLAG.test(String(parent[Number(key) - 1])) && !text.startsWith("-");
  if (key !== "default" && key !== "const") return SECRET_NAME.test(String(key));
  // The default of a secret parameter or property.
  return SECRET_NAME.test(String(parent.name ?? path.at(-2)));
}

/** A copy without its secrets. Everything else reads only this copy, so no result, finding or file can echo one. */
export function redact(
  value: unknown,
  findings: Finding[],
  path: Path = [],
  parent: JsonObject | unknown[] = [],
): unknown {
  const note = (kept: string, text: string, at: Path): string => {
    const code = at.some((key) => /^(x-)?examples?$/.test(String(key))) ? "SECRET_IN_EXAMPLE" : "INLINE_SECRET";
    if (kept !== text) findings.push(finding(code, at, "This holds what looks like a secret"));
    return kept;
  };
  if (typeof value === "string") {
    if (holdsSecret(value, path, parent)) return note(REDACTED, value, path);
    // Prose often shows how a key is passed; an address or a command line passes it.
    const isProse = path.at(-1) === "description" || path.at(-1) === "summary";
    const unshaped = value.replace(SECRET_SHAPES, REDACTED);
    return note(
      isProse || !value.includes("=") ? unshaped : unshaped.replace(SECRET_ASSIGNMENT, REDACTED),
      value,
      path,
    );
  }
  // A PIN, or a password that was typed without quotes.
  if (typeof value === "number" && path[0] === "credentials" && SECRET_NAME.test(String(path.at(-1)))) {
    return note(REDACTED, String(value), path);
  }
  if (Array.isArray(value)) return value.map((item, index) => redact(item, findings, [...path, index], value));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => {
      const keptKey = note(key.replace(SECRET_SHAPES, REDACTED), key, path);
      const named = key === "schema" && isObject(child) && SECRET_NAME.test(String(value.name));
      const kept = redact(child, findings, [...path, keptKey], value);
      if (!named || typeof child.default !== "string") return [keptKey, kept];
      return [keptKey, {
        ...kept as JsonObject,
        default: redact(child.default, findings, [...path, key, "default"], value),
      }];
    }),
  );
}
