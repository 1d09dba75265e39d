// The one module that knows what secrets look like in text, and how to mask them.

/** Stands for a secret in a document. */
export const REDACTED = "[redacted]";

/** Stands for a secret in an error message. */
const ELLIPSIS = "…";

const PROOF_WITHHELD = "[proof withheld]";

/** Whole or cut short. */
const CONTINUITY_TOKEN = /v1\.[0-9a-f-]{36}\.(?:strong|weak)\.[\w.-]*/g;

/** Whole or cut short. Many names of files look the same, so only the store can say that it is one. */
const MAYBE_SESSION_ID = /session-[0-9a-f]{16,32}/g;

/** Whole, and no part of a longer name. */
const LONE_SESSION_ID = /(?<![\w/\\.-])session-[0-9a-f]{32}(?![\w/\\-]|\.\w)/g;

/** Letters and digits in a run that no word has, so that `ghp_your_token_here` and `sk-learn-upgrade-2` are left alone. */
const RANDOM = String.raw`(?=[\w.~+/-]{0,200}?(?:[A-Za-z0-9]{24}|(?=[A-Za-z]{0,23}\d)[A-Za-z0-9]{10}))`;

const VENDOR_PREFIXES = [
  "gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|xox[abeprs]-|xapp-|[sr]k_(?:live|test)_|whsec_|AIza|GOCSPX-|ya29\\.",
  "pypi-AgE|do[opr]_v1_|shp(?:at|ca|ss)_|dckr_pat_|lin_api_|hvs\\.",
  // These also start the names of variables, and their tokens have no underscore further on.
  "(?:npm|hf|gsk)_(?=[A-Za-z0-9]{30})",
  // The names of SSH's hardware key types start the same way.
  "sk-(?!ssh-|ecdsa-)",
].join("|");

/** Between the lines of a key, which may be inside JSON. */
const BREAK = String.raw`(?:\s|\\[nr])`;

const SECRET_SHAPES = {
  // A text may only name the first line, or hold a key that is cut short.
  privateKey: new RegExp(
    String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?=${BREAK}*(?:[\w+/]{16}|[A-Z][\w-]+: ))` +
      String.raw`(?:[^]{0,20000}?-----END [A-Z ]{0,40}-----|(?:${BREAK}*(?:[\w+/=]{16,}|[A-Z][\w-]+: [\w,-]+))*)`,
  ),
  awsKeyId: /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  awsSecretKey: /(?<=(?:SECRET_ACCESS_KEY|secret_access_key|SecretAccessKey)["']? ?[=:] ?["']?)[A-Za-z0-9/+]{40}/,
  vendorToken: new RegExp(String.raw`\b(?:${VENDOR_PREFIXES})${RANDOM}[\w-]{12,}`),
  sendGridKey: /\bSG\.[\w-]{22}\.[\w-]{43}/,
  slackWebhook: /(?<=hooks\.slack\.com\/services\/)T\w{8,20}\/B\w{8,20}\/\w{20,}/,
  jsonWebToken: /\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]*/,
  bearerToken: new RegExp(String.raw`(?<=\b[Bb]earer )${RANDOM}[\w.~+/=-]{16,}`),
  urlPassword: /(?<=:\/\/[^\s/:@{}<>]{0,100}:)(?!\$|\d+[?#])[^\s/{}<>"]{1,200}(?=@)/,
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

/** What may be the starts of our session IDs. */
export function possibleSessionIdsIn(text: string): string[] {
  return [...new Set(text.match(MAYBE_SESSION_ID))];
}

/**
 * Masks our own session IDs and tokens, which an agent may paste into what it writes. `issued` holds those of
 * `possibleSessionIdsIn` that are real. Without it, an ID is known by its form.
 */
export function withoutProofs(text: string, issued?: ReadonlySet<string>): string {
  const withoutIds = issued
    ? text.replace(MAYBE_SESSION_ID, (id) => issued.has(id) ? PROOF_WITHHELD : id)
    : text.replace(LONE_SESSION_ID, PROOF_WITHHELD);
  return withoutIds.replace(CONTINUITY_TOKEN, PROOF_WITHHELD);
}

/** What the writer is told of the fields or options whose text was masked. */
export function maskingNotice(names: Iterable<string>): string {
  return `A secret in ${[...names].join(", ")} was masked, and is not stored. Say where it is kept, not what it is.`;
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
