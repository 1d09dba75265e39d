import assert from "node:assert/strict";
import * as fc from "fast-check";
import {
  isSecretFlag,
  isSecretName,
  withoutAssignedSecrets,
  withoutKnownSecrets,
  withoutProofs,
  withoutSecretShapes,
  withoutUrlCredentials,
} from "../../src/platform/redaction.ts";
import { SEED } from "../support/random.ts";

const RUNS = { seed: SEED, numRuns: 200 };
const prose = fc.stringMatching(/^[a-z ,]{0,20}$/);
const tokenBody = fc.stringMatching(/^[A-Z]{4}[0-9][A-Z0-9]{11}$/);

Deno.test("a secret of a known shape is masked, and the words around it are kept", async () => {
  const forms = fc.constantFrom(
    ...["AKIA", "ghp_", "glpat-", "xoxb-", "sk_live_", "AIza", "sk-"].map(
      (prefix) => (body) => ["", prefix + body, ""],
    ),
    (body) => ["", `eyJ${body}.eyJ${body}.${body}`, ""],
    (body) => ["Bearer ", body, ""],
    (body) => ["postgres://me:", body, "@db.invalid/shop"],
  );
  const property = fc.property(prose, forms, tokenBody, prose, (before, form, body, after) => {
    const [lead, secret, tail] = form(body);
    const around = (middle) => `${before} ${lead}${middle}${tail} ${after}`;
    assert.equal(withoutSecretShapes(around(secret)), around("[redacted]"));
  });
  await fc.assert(property, RUNS);
  const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} ${"PRIVATE"} KEY-----`);
  const body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC";
  const masked = {
    [`${begin}\n${body}\nab==\n${end} is in the log`]: "[redacted] is in the log",
    [`${begin}\nProc-Type: 4,ENCRYPTED\n\n${body}\n${end}.`]: "[redacted].",
    [`${begin}\\n${body}\\n${body} was cut short`]: "[redacted] was cut short",
    [`${begin} is refused, and so is ${end}`]: `${begin} is refused, and so is ${end}`,
    "postgres://app:Xk9$m@Q2@db.invalid/a@b": "postgres://app:[redacted]@db.invalid/a@b",
    "http://localhost:3000?email=bob@example.com": "http://localhost:3000?email=bob@example.com",
    [`authorization: bearer ${body}`]: "authorization: bearer [redacted]",
  };
  for (const [text, expected] of Object.entries(masked)) assert.equal(withoutSecretShapes(text), expected);
  for (const prefix of ["npm_", "hf_", "ghp_"]) {
    assert.equal(withoutSecretShapes(prefix + "aB".repeat(18)), "[redacted]");
  }
});

Deno.test("placeholders and names that resemble secrets are left alone", () => {
  const texts = ["ghp_your_token_here", "sk-ssh-ed25519-cert-v01", "https://me:${PASS}@h.invalid", "token=$T", "a=1"];
  texts.push("sk-learn-upgrade-2", "Bearer token-refresh-flow-v2", "npm_config_registry_2", "hf_hub_download_v2");
  for (const text of texts) assert.equal(withoutAssignedSecrets(withoutSecretShapes(text)), text);
});

Deno.test("names, flags and assignments mark a secret", () => {
  assert.deepEqual(["db_password", "Token", "page_token"].filter(isSecretName), ["db_password", "Token"]);
  assert.deepEqual(["--api-key", "--gh-token", "password", "--user"].filter(isSecretFlag), ["--api-key", "--gh-token"]);
  assert.equal(withoutAssignedSecrets("/a?api_key=abc&page=2"), "/a?api_key=[redacted]&page=2");
});

Deno.test("a URL loses its user, password and query, and keeps the rest", async () => {
  const credentials = fc.stringMatching(/^[a-z]{1,8}(:[a-z]{1,4}[/@]?[a-z]{1,4})?$/);
  const property = fc.property(credentials, tokenBody, (user, token) => {
    const masked = withoutUrlCredentials(`a @ git+https://${user}@h.invalid/r.git?t=${token}#v1`);
    assert.equal(masked, "a @ git+https://h.invalid/r.git#v1");
  });
  await fc.assert(property, RUNS);
  assert.equal(withoutUrlCredentials("https://h.invalid:8443/r@v1"), "https://h.invalid:8443/r@v1");
});

Deno.test("a proof is withheld, whole or cut short", () => {
  const token = "v1.00000000-0000-4000-8000-000000000000.strong.ab";
  const [start, whole] = [16, 32].map((length) => `session-${"a".repeat(length)}`);
  assert.equal(withoutProofs(`${start} or ${token}`, new Set([start])), "[proof withheld] or [proof withheld]");
  assert.equal(withoutProofs(`(${whole}).`), "([proof withheld]).");
  for (const name of [start, `logs/${whole}`, `${whole}.log`, `${whole}00000000`]) {
    assert.equal(withoutProofs(name), name);
  }
});

Deno.test("a known secret is masked to its end, whatever it holds and whatever touches it", async () => {
  const secrets = fc.stringMatching(/^[A-Z0-9.*+?()[\]\\|^$]{1,12}$/);
  const property = fc.property(prose, secrets, secrets, prose, (before, start, rest, after) => {
    assert.equal(withoutKnownSecrets(before + start + rest + after, ["", start, start + rest]), `${before}…${after}`);
  });
  await fc.assert(property, RUNS);
  assert.equal(withoutKnownSecrets("no key", [""]), "no key");
});

Deno.test("a short known secret can be masked as a whole word only", () => {
  const masked = withoutKnownSecrets('application "app" on db, not mydb', ["app", "db"], { wholeWords: true });
  assert.equal(masked, 'application "…" on …, not mydb');
});
