import assert from "node:assert/strict";
import { join } from "node:path";
import { ToolSchema } from "@modelcontextprotocol/sdk/types.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import * as fc from "fast-check";
import { wrapDescription } from "../../src/adapters/integration/from_openapi.ts";
import {
  analyze,
  discover,
  normalize,
  prepare,
  readIntegration,
  validate,
} from "../../src/adapters/integration/steps.ts";
import { Refusal } from "../../src/platform/refusal.ts";
import { SEED } from "../support/random.ts";

const RUNS = { seed: SEED, numRuns: 100 };
const encode = (value) => new TextEncoder().encode(typeof value === "string" ? value : JSON.stringify(value));
const read = (request) => readIntegration(encode(request));
const request = (source, more = {}) => ({
  schema_version: "packr.integration.request.v2",
  integration_id: "shop",
  system: { name: "Shop", kind: "legacy_system" },
  interface: source,
  ...more,
});
const document = (paths, schemas = {}) => ({ openapi: "3.0.3", paths, components: { schemas } });
const api = (paths, schemas) => request({ type: "openapi", document: document(paths, schemas) });
const posting = (schema, schemas) =>
  api({ "/a": { post: { requestBody: { content: { "application/json": { schema } } } } } }, schemas);
const assessed = (method, operation) => analyze(read(api({ "/a": { [method]: operation } }))).operations[0];
const errorsOf = (request) => validate(read(request)).findings.filter((one) => one.severity === "error");
const codesOf = (request) => errorsOf(request).map(({ code }) => code);
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const wrap = (source, credentials) => wrapDescription(encode(source), "shop", undefined, credentials);

/** Each prepared tool, with its compiled input schema. */
function prepared(request) {
  const state = Deno.makeTempDirSync();
  try {
    const folder = join(prepare(read(request), state).candidate_path, "tools");
    return [...Deno.readDirSync(folder)].map(({ name }) => {
      const tool = JSON.parse(Deno.readTextFileSync(join(folder, name)));
      ToolSchema.parse(tool);
      return { tool, accepts: new Ajv2020({ strictTypes: false, validateFormats: false }).compile(tool.inputSchema) };
    });
  } finally {
    Deno.removeSync(state, { recursive: true });
  }
}

const names = fc.oneof(
  fc.string(),
  fc.array(fc.constantFrom("get", "list", "search", "delete", "create", "user")).map((words) => words.join("_")),
);

Deno.test("a DELETE is never a read, whatever it is called", async () => {
  await fc.assert(
    fc.property(names, (operationId) => assessed("delete", { operationId }).effect === "destructive"),
    RUNS,
  );
});

Deno.test("a POST is safe to retry only with an idempotency key", async () => {
  const property = fc.property(names, fc.boolean(), (operationId, keyed) => {
    const parameters = [{ in: "header", name: keyed ? "Idempotency-Key" : "X-Trace" }];
    return assessed("post", { operationId, parameters }).safe_to_retry === keyed;
  });
  await fc.assert(property, RUNS);
});

Deno.test("key order and spacing do not change the canonical digest", async () => {
  const source = api({
    "/a": {
      get: { operationId: "same" },
      put: { requestBody: { content: { "a/json": { schema: ref("A") }, "b/json": {} } } },
    },
    "/b/{id}": { get: { operationId: "same" }, delete: {} },
  }, { A: { required: ["x"], properties: { x: ref("B"), y: { type: "integer" } } }, B: { type: "string" } });
  const { digest } = normalize(read(source));
  const property = fc.property(fc.array(fc.nat(), { minLength: 20 }), fc.nat(4), (ranks, indent) => {
    let drawn = 0;
    const shuffle = (_, value) =>
      value?.constructor !== Object ? value : Object.fromEntries(
        Object.entries(value).map((entry) => [...entry, ranks[drawn++ % ranks.length]]).sort((a, b) => a[2] - b[2]),
      );
    return normalize(read(JSON.stringify(source, shuffle, indent))).digest === digest;
  });
  await fc.assert(property, RUNS);
  assert.notEqual(normalize(read({ ...source, policy: { writes: "forbid" } })).digest, digest);
});

Deno.test("a recursive schema is kept, and a $ref that leads only to itself is an error", () => {
  const [{ accepts }] = prepared(posting(ref("A"), { A: { type: "object", properties: { next: ref("A") } } }));
  assert.ok(accepts({ body: { next: { next: {} } } }));
  assert.ok(!accepts({ body: { next: { next: 1 } } }));
  assert.deepEqual(codesOf(posting(ref("A"), { A: ref("B"), B: ref("A") })), ["BROKEN_REF"]);
});

Deno.test("$refs that double at each level stay small, and past the limit are an error", () => {
  const doubling = (levels) => {
    const level = (n) => [`S${n}`, n < levels ? { properties: { a: ref(`S${n + 1}`), b: ref(`S${n + 1}`) } } : {}];
    return posting(ref("S0"), Object.fromEntries(Array.from({ length: levels + 1 }, (_, n) => level(n))));
  };
  assert.ok(JSON.stringify(prepared(doubling(40))[0].tool).length < 10_000);
  assert.deepEqual(codesOf(doubling(200)), ["SCHEMA_TOO_COMPLEX"]);
});

Deno.test("a remote $ref is an error, and nothing is prepared", () => {
  const source = posting({ $ref: "https://schemas.invalid/a.json" });
  assert.deepEqual(codesOf(source), ["REMOTE_REF"]);
  assert.throws(() => prepared(source), Refusal);
});

Deno.test("deep nesting and multiplying YAML aliases are refused", () => {
  for (const depth of [200, 100_000]) {
    const deep = '{"not":'.repeat(depth) + "{}" + "}".repeat(depth);
    assert.throws(() => read(JSON.stringify(posting("DEEP")).replace('"DEEP"', deep)), Refusal);
    assert.throws(() => wrap(`{"openapi":"3.0.3","x":${deep}}`), Refusal);
  }
  const aliases = Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
  assert.throws(() => wrap(["openapi: 3.0.3", "a0: &a0 [x]", ...aliases].join("\n")), Refusal);
});

Deno.test("an inline secret is an error, and is never echoed", () => {
  const secret = "918273645546372819";
  const command = (...argv) => request({ type: "command", operations: [{ id: "a", argv }] });
  const withCredential = (more) => ({ ...command("a"), credentials: [{ scheme: "key", ...more }] });
  for (
    const source of [
      withCredential({ reference: secret }),
      withCredential({ value: secret }),
      withCredential({ password: Number(secret.slice(0, 12)) }),
      command("a", "--password", secret),
      command("a", `--api-key=${secret}`),
      command("a", `postgres://me:${secret}@db.invalid`),
      api({ "/a": { get: { description: `Use sk-${secret}` } } }),
      api({ "/a": { get: { parameters: [{ in: "query", name: "api_key", schema: { default: secret } }] } } }),
    ]
  ) {
    assert.deepEqual(codesOf(source), ["INLINE_SECRET"]);
    const output = JSON.stringify([discover, normalize, validate, analyze].map((view) => view(read(source))));
    assert.ok(!output.includes(secret.slice(0, 12)));
    assert.throws(() => prepared(source), Refusal);
  }
});

Deno.test("the name of an SSH key type is not a secret", () => {
  assert.deepEqual(codesOf(posting({ enum: ["sk-ecdsa-sha2-nistp256@openssh.com", "sk-ssh-ed25519-cert-v01"] })), []);
});

Deno.test("only a reference counts as a credential", () => {
  const source = document({ "/a": { get: {} } });
  assert.throws(
    () => wrap(source, [{ scheme: "key", reference: "hunter2" }]),
    (error) => error instanceof Refusal && !(error.message + JSON.stringify(error)).includes("hunter2"),
  );
  const tools = [{ name: "a", auth: ["key"] }];
  const readiness = (reference) =>
    analyze(read(request({ type: "mcp", tools }, { credentials: [{ scheme: "key", reference }] }))).readiness;
  assert.deepEqual(["env:KEY", "[redacted]"].map(readiness), ["READY", "BLOCKED"]);
});

Deno.test("the first verb in a GET's name decides its effect", () => {
  const effects = {
    deleteList: "destructive",
    apps_uninstall: "destructive",
    views_publish: "write",
    getUpdate: "read",
  };
  for (const [operationId, effect] of Object.entries(effects)) {
    assert.equal(assessed("get", { operationId }).effect, effect, operationId);
  }
});

Deno.test("an operation keeps the server that it or its path names", () => {
  const on = (host) => ({ servers: [{ url: `https://${host}.invalid` }] });
  const { text } = wrap(document({ "/a": { ...on("path"), get: {}, post: on("upload") } }));
  assert.deepEqual(
    normalize(read(text)).canonical.operations.map(({ invocation }) => invocation.servers),
    [["https://path.invalid"], ["https://upload.invalid"]],
  );
});

Deno.test("prepared definitions compile for every interface type", () => {
  const count = { type: "integer", minimum: 0, exclusiveMinimum: true };
  const inputSchema = { type: "object", properties: { n: { $ref: "#/definitions/n" } }, definitions: { n: count } };
  const swagger = { swagger: "2.0", paths: { "/a": { get: { parameters: [{ in: "query", name: "n", ...count }] } } } };
  for (
    const source of [
      request({ type: "openapi", document: swagger }),
      api({ "/a": { get: { parameters: [{ in: "query", name: "n", schema: ref("N") }] } } }, { N: count }),
      request({ type: "mcp", tools: [{ name: "a", inputSchema }] }),
      request({ type: "command", operations: [{ id: "a", argv: ["a"], effect: "read", input_schema: inputSchema }] }),
    ]
  ) {
    const [{ accepts }] = prepared(source);
    assert.deepEqual([1, 0, "1"].map((n) => accepts({ n })), [true, false, false]);
  }
});

Deno.test("a quoted number is still a bound", () => {
  const [{ accepts }] = prepared(posting({ type: "integer", maximum: "50" }));
  assert.deepEqual([50, 51].map((body) => accepts({ body })), [true, false]);
});

Deno.test("a method in capitals is reported, not skipped in silence", () => {
  const paths = { "/a": { get: {}, POST: {} } };
  assert.deepEqual(codesOf(api(paths)), ["MALFORMED"]);
  assert.deepEqual(wrap(document(paths)).findings.map(({ code }) => code), ["MALFORMED"]);
});
