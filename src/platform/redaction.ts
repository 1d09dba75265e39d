// The one module that knows what secrets look like in text, and how to mask them.

/** Stands for a secret in a document. */
export const REDACTED = "[redacted]";

/** Stands for a secret in an error message. */
const ELLIPSIS = "…";

/** A session ID or a continuity token, whole or cut short. */
const PROOF = /session-[0-9a-f]{16,}|v1\.[0-9a-f-]{36}\.(?:strong|weak)\.[\w.-]*/g;

/** Most tokens must hold a digit, so that a placeholder such as `ghp_your_token_here` is left alone. */
const SECRET_SHAPES = {
  privateKey: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^]*/,
  awsKeyId: /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  vendorToken: /\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|AIza)(?=[\w-]{0,64}\d)[\w-]{12,}/,
  // The names of SSH's hardware key types start the same way.
  modelApiKey: /\bsk-(?!ssh-|ecdsa-)(?=[\w-]{0,64}\d)[\w-]{12,}/,
  jsonWebToken: /\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]*/,
  bearerToken: /(?<=\bBearer )(?=[\w.~+/-]{0,64}\d)[\w.~+/=-]{16,}/,
  urlPassword: /(?<=:\/\/[^\s/:@{}<>]{0,100}:)[^\s/@{}<>$]{1,200}(?=@)/,
};
const ANY_SECRET_SHAPE = new RegExp(Object.values(SECRET_SHAPES).map(({ source }) => source).join("|"), "g");

const SECRET_WORD = "(?:password|passwd|secret|api[-_]?key|(?:access|auth|api|private)[-_]?token|authorization)";
const SECRET_NAME = new RegExp(`${SECRET_WORD}$|^token$`, "i");
const SECRET_FLAG = new RegExp(`^--?[\\w-]{0,30}(?:${SECRET_WORD}|token)$`, "i");
const ASSIGNED_SECRET = new RegExp(
  `(?<=(?:^|[\\s?&-])[\\w-]{0,30}(?:${SECRET_WORD}|token)=)[^\\s&{$<"'][^\\s&]*`,
  "gi",
);

const URL_AFTER_SCHEME = /:\/\/\S+/g;
/** A password may hold an unescaped `/` or `@`. A colon followed by digits and a slash is a port, not a password. */
const URL_USER_AND_PASSWORD = /^:\/\/(?:[^/]*:(?!\d+\/)[^@]*@(?:[^/]*@)?|[^/]*@)/;
const URL_QUERY = /\?[^#]*/;

/** Whether a field with this name, such as `db_password`, holds a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** Whether the argument after this one, such as `--api-key`, is a secret. */
export function isSecretFlag(argument: string): boolean {
  return SECRET_FLAG.test(argument);
}

/** Masks the keys, tokens and passwords that can be told by their form alone. */
export function withoutSecretShapes(text: string): string {
  return text.replace(ANY_SECRET_SHAPE, REDACTED);
}

/** Masks the value in `password=…` and the like, as found in a query string or on a command line. */
export function withoutAssignedSecrets(text: string): string {
  // The pattern looks behind at every position, which most texts can be spared.
  if (!text.includes("=")) return text;
  return text.replace(ASSIGNED_SECRET, REDACTED);
}

/** Drops the user, password and query of each URL in the text: any of them may be a token. */
export function withoutUrlCredentials(text: string): string {
  return text.replace(URL_AFTER_SCHEME, (url) => url.replace(URL_USER_AND_PASSWORD, "://").replace(URL_QUERY, ""));
}

/** Masks our own session IDs and tokens, which an agent may paste into what it writes. */
export function withoutProofs(text: string): string {
  return text.replace(PROOF, "[proof withheld]");
}

/**
 * Masks secrets that we hold, in a message from someone who may quote them.
 * Use `wholeWords` when they may be short: a user named `app` must not garble the word "application".
 */
export function withoutKnownSecrets(text: string, secrets: string[], options: { wholeWords?: boolean } = {}): string {
  // Longest first, so that a secret that starts with another is masked to its end.
  const longestFirst = secrets.filter((secret) => secret !== "").sort((a, b) => b.length - a.length);
  if (longestFirst.length === 0) return text;
  const anySecret = longestFirst.map((secret) => RegExp.escape(secret)).join("|");
  const pattern = options.wholeWords ? `(?<!\\w)(?:${anySecret})(?!\\w)` : anySecret;
  return text.replace(new RegExp(pattern, "g"), ELLIPSIS);
}
