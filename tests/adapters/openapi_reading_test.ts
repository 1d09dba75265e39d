import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { analyze, prepare, readIntegration, status } from "../../src/adapters/integration/steps.ts";
import { bodies, described, imported, withBody } from "../support/descriptions.ts";
import { SEED } from "../support/random.ts";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const posting = (schema, schemas) => imported(described({ "/a": withBody(schema) }, { components: { schemas } }));
const taking = (parameters, more, options) => imported(described({ "/a": { get: { parameters } } }, more), options);
const argumentsOf = (api) => Object.keys(api.inputSchema().properties);
const STRING = { type: "string" };
const SWAGGER = { openapi: undefined, swagger: "2.0" };

Deno.test("any parameter names become distinct arguments that hosts accept, bound to their wire names", () => {
  const name = fc.oneof(
    fc.string({ unit: "grapheme", minLength: 1 }).map((text) => `<${text}>`),
    fc.constantFrom("filter", "$filter", "filter_2", "filter[]", "名前", "x".repeat(64), "x".repeat(65)),
  );
  const parameter = fc.record({ name, in: fc.constantFrom("query", "cookie") });
  const property = fc.property(fc.uniqueArray(parameter, { selector: (one) => one.in + one.name }), (parameters) => {
    const api = taking(parameters);
    const names = argumentsOf(api);
    assert.equal(names.filter((one) => /^[\w.-]{1,64}$/.test(one)).length, parameters.length);
    assert.deepEqual(api.operations[0].invocation.bindings.map((one) => one.name), parameters.map((one) => one.name));
  });
  fc.assert(property, { seed: SEED, numRuns: 50 });
  const parameters = ["$top", "top", "page[size]", "année"].map((name) => ({ name, in: "query" }));
  assert.deepEqual(argumentsOf(taking(parameters)), ["top_2", "top", "page_size", "annee"]);
});

Deno.test("an operation with no ID is judged by its path", () => {
  const effects = {
    "get /users/{id}/remove": "destructive",
    "get /delete/user/{id}": "destructive",
    "head /cache:purge": "destructive",
    "post /remove/users": "destructive",
    "get /send_mail.json": "write",
    "get /deleted/users": "read",
    "get /share/{delete}/files": "read",
  };
  for (const [endpoint, effect] of Object.entries(effects)) {
    const [method, path] = endpoint.split(" ");
    assert.equal(imported(described({ [path]: { [method]: {} } })).operations[0].effect, effect, endpoint);
  }
});

Deno.test("an import keeps the findings about IDs, and an ID outlives the operations that were dropped", () => {
  const same = { get: { operationId: "find", summary: "Find" } };
  const source = described({ "/a": same, "/b": same, "/c": { get: { summary: "List" } } });
  assert.deepEqual(imported(source).codes, ["DUPLICATE_OPERATION_ID", "MISSING_OPERATION_ID"]);
  const { operations, codes } = imported(source, { allow: ["GET /b"] });
  assert.deepEqual([operations[0].id, codes], ["find_2", ["DUPLICATE_OPERATION_ID"]]);
});

Deno.test("a security scheme's own parameter is no argument", () => {
  const credentials = [{ scheme: "key", reference: "env:KEY" }];
  const security = [{ key: [] }];
  const parameters = [{ name: "key", in: "header" }, { name: "key", in: "query" }, { name: "key", in: "cookie" }];
  const placesLeft = (more) =>
    taking(parameters, more, { credentials }).operations[0].invocation.bindings.map((one) => one.in);
  const schemes = (place, name) => ({ key: { type: "apiKey", in: place, name } });
  const components = (place, name) => ({ securitySchemes: schemes(place, name) });
  assert.deepEqual(placesLeft({ security, components: components("header", "KEY") }), ["query", "cookie"]);
  assert.deepEqual(placesLeft({ security, components: components("query", "KEY") }), ["header", "query", "cookie"]);
  assert.deepEqual(placesLeft({ components: components("cookie", "key") }), ["header", "query"]);
  assert.deepEqual(placesLeft({ ...SWAGGER, security, securityDefinitions: schemes("query", "key") }), [
    "header",
    "cookie",
  ]);
  const open = taking(parameters, { security: [], components: components("query", "key") }, { credentials });
  assert.equal(argumentsOf(open).length, 3);
  assert.ok(open.codes.includes("SECRET_AS_ARGUMENT"));
});

Deno.test("the binding says how a value is written, in the same words for Swagger and OpenAPI", () => {
  const list = { type: "array", items: STRING };
  const binding = (fields, more) =>
    taking([{ name: "n", in: "query", ...fields }], more).operations[0].invocation.bindings[0];
  const pairs = [
    [undefined, { explode: false }],
    ["multi", { style: "form", explode: true }],
    ["ssv", { style: "spaceDelimited" }],
    ["pipes", { style: "pipeDelimited", explode: false }],
  ];
  for (const [collectionFormat, style] of pairs) {
    assert.deepEqual(binding({ ...list, collectionFormat }, SWAGGER), binding({ schema: list, ...style }));
  }
  const styles = [...pairs.map(([, style]) => style), { style: "deepObject" }, { allowReserved: true }];
  assert.equal(new Set(styles.map((style) => JSON.stringify(binding({ schema: list, ...style })))).size, styles.length);
  assert.deepEqual(binding({ schema: list, explode: true }), binding({ schema: list }));
  assert.deepEqual(binding({ schema: STRING, explode: false }), binding({ schema: STRING }));
  assert.equal(binding({ in: "path", schema: STRING, style: "matrix" }).style, "matrix");
  const upload = binding({ in: "formData", type: "file" }, { ...SWAGGER, consumes: ["multipart/form-data"] });
  assert.equal(upload.media_type, "multipart/form-data");

  const content = { "application/x-www-form-urlencoded": { encoding: { tags: { explode: false } } } };
  const [form] =
    imported(described({ "/a": { post: { requestBody: { content } } } })).operations[0].invocation.bindings;
  assert.deepEqual(form.encoding, { tags: { style: "form", explode: false } });
});

Deno.test("nullable admits null beside any composition, and nothing else", () => {
  const schemas = { Word: { ...STRING, enum: ["a"] }, Maybe: { ...ref("Word"), nullable: true } };
  for (
    const schema of [
      { nullable: true, ...STRING, allOf: [ref("Word")] },
      { nullable: true, oneOf: [ref("Maybe"), { type: "boolean", nullable: true }] },
      { "x-nullable": true, anyOf: [ref("Word")] },
      { nullable: true, const: "a" },
      { allOf: [ref("Word"), { nullable: true }] },
      ref("Maybe"),
    ]
  ) {
    assert.deepEqual(
      posting(schema, schemas).accepts(...bodies(null, "a", 3)),
      [true, true, false],
      JSON.stringify(schema),
    );
  }
  assert.deepEqual(posting({ allOf: [ref("Word")] }, schemas).accepts({ body: null }), [false]);
});

Deno.test("a read-only property is not required, wherever the two are said", () => {
  const required = ["id", "title"];
  const schemas = {
    Id: { ...STRING, readOnly: true },
    Stored: { properties: { id: ref("Id") } },
    Complete: { required },
  };
  for (
    const schema of [
      { required, properties: { id: { allOf: [ref("Id")] } } },
      { required, allOf: [ref("Stored")] },
      { required, ...ref("Stored") },
      { allOf: [ref("Stored"), { required }] },
      { allOf: [ref("Complete"), ref("Stored")] },
      { ...schemas.Stored, oneOf: [ref("Complete")] },
    ]
  ) {
    assert.deepEqual(
      posting(schema, schemas).accepts(...bodies({ title: "a" }, {})),
      [true, false],
      JSON.stringify(schema),
    );
  }
  const nested = posting({ allOf: [ref("Complete"), ref("Stored")], properties: { other: ref("Complete") } }, schemas);
  assert.deepEqual(nested.accepts({ body: { title: "a", other: { title: "b" } } }), [false]);
});

Deno.test("listed values take the declared type, as the author spelled them", () => {
  const schemaOf = (yaml) =>
    imported(`openapi: 3.0.3
x-values: &values [007, 1.50]
components: {schemas: {Text: {type: string}, Count: {type: integer}}}
paths: {/a: {get: {parameters: [{name: n, in: query, schema: ${yaml}}]}}}`).inputSchema().properties.n;
  const enums = {
    "{type: string, enum: [08, 1.10, 1e3, 0x1F, True, 5, 12345678901234567890]}": [
      "08",
      "1.10",
      "1e3",
      "0x1F",
      "True",
      "5",
      "12345678901234567890",
    ],
    "{type: string, nullable: true, enum: [01, null]}": ["01", null],
    "{type: string, enum: *values}": ["007", "1.50"],
    "{type: number, enum: *values}": [7, 1.5],
    "{allOf: [$ref: '#/components/schemas/Text'], enum: [08]}": ["08"],
    "{allOf: [$ref: '#/components/schemas/Count'], enum: [08]}": [8],
    "{type: integer, enum: ['1', 1, '2']}": [1, 2],
    "{type: boolean, enum: ['true']}": [true],
    "{type: [string, integer], enum: [08, a]}": [8, "a"],
    "{type: array, enum: [a]}": undefined,
  };
  for (const [yaml, values] of Object.entries(enums)) assert.deepEqual(schemaOf(yaml).enum, values, yaml);
  assert.deepEqual(schemaOf("{type: string, const: 2.0, default: 2.0}"), { ...STRING, const: "2.0", default: "2.0" });
  assert.deepEqual(posting({ ...STRING, enum: [1, true] }).accepts(...bodies("1", "true", 1)), [true, true, false]);
});

Deno.test("OpenAPI 3.2's methods are read, and one that is unknown counts as destructive", () => {
  const paths = { "/a": { query: {}, additionalOperations: { PROPFIND: {}, LINK: {} } } };
  const { operations } = imported(described(paths, { openapi: "3.2.0" }));
  assert.deepEqual(
    operations.map(({ invocation, effect, safe_to_retry }) => [invocation.method, effect, safe_to_retry]),
    [["LINK", "destructive", false], ["PROPFIND", "read", true], ["QUERY", "read", true]],
  );
});

Deno.test("OpenAPI 3.2's query strings, sequences, shared media types and scheme URIs are read", () => {
  const querystring = { name: "q", in: "querystring", content: { "application/json": { schema: STRING } } };
  const post = {
    parameters: [querystring],
    requestBody: { content: { "application/jsonl": { $ref: "#/components/mediaTypes/Lines" } } },
    security: [{ "#/components/securitySchemes/key": [] }],
  };
  const components = {
    mediaTypes: { Lines: { itemSchema: STRING, schema: { maxItems: 1 } } },
    securitySchemes: { key: { type: "http", scheme: "basic" } },
  };
  const api = imported(described({ "/a": { post } }, { openapi: "3.2.0", components }));
  assert.deepEqual(api.accepts({ q: "a", body: ["a"] }, { q: 1 }, ...bodies([1], ["a", "b"])), [
    true,
    false,
    false,
    false,
  ]);
  assert.deepEqual(api.operations[0].auth, [["key"]]);
  assert.equal(taking([querystring, { name: "n", in: "query" }], { openapi: "3.2.0" }).codes[0], "MALFORMED");
});

Deno.test("a request and a candidate of release 0.1.0 still open, and the candidate is outdated but not modified", () => {
  const state = Deno.makeTempDirSync();
  try {
    cpSync(join(PROJECT_ROOT, "tests/fixtures/released_integration"), state, { recursive: true });
    const integration = readIntegration(Deno.readFileSync(join(state, "request.json")));
    const [{ id, effect }] = analyze(integration).operations;
    assert.deepEqual([id, effect], ["get_deleteuser", "destructive"]);
    const old = status(integration, state);
    assert.deepEqual([old.state, old.outdated], ["PREPARED", true]);
    assert.deepEqual(prepare(integration, state), old);
    Deno.removeSync(old.candidate_path, { recursive: true });
    const fresh = prepare(integration, state);
    assert.deepEqual([fresh.state, fresh.outdated], ["PREPARED", undefined]);
  } finally {
    Deno.removeSync(state, { recursive: true });
  }
});
