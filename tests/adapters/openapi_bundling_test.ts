import assert from "node:assert/strict";
import { MAX_DESCRIPTION_BYTES } from "../../src/adapters/integration/bundling/local_files.ts";
import { bodies, described, importedFiles, withBody } from "../support/descriptions.ts";

const to = ($ref) => ({ $ref });
const posting = ($ref, more) => described({ "/a": withBody(to($ref)) }, more);
const INTEGER = { type: "integer" };

function assertTakesIntegers(files) {
  const api = importedFiles(files);
  assert.equal(api.readiness, "READY", JSON.stringify(api.findings));
  assert.deepEqual(api.accepts(...bodies(1, "x")), [true, false]);
}

Deno.test("a $ref may name a whole file, a pointer or an anchor, however it is escaped", () => {
  const cases = [
    ["n.yaml", "n.yaml", "type: integer"],
    ["n.yaml", "n.yaml", "title: N\rtype: integer\r"],
    ["./n.yaml#", "n.yaml", "{type: integer}"],
    ["my%20types/caf%C3%A9.json#/a~1b/c%20d", "my types/café.json", { "a/b": { "c d": INTEGER } }],
    ["my types/100%25.yaml#/tags", "my types/100%.yaml", { tags: INTEGER }],
    ["../api/n.yaml#/1", "n.yaml", [{}, INTEGER]],
    ["n.yaml#count", "n.yaml", { $defs: { a: { $anchor: "count", ...INTEGER } } }],
  ];
  for (const [ref, name, content] of cases) assertTakesIntegers({ "api.yaml": posting(ref), [name]: content });
});

Deno.test("a $ref is relative to its own file, and may lead back to the description", () => {
  assertTakesIntegers({
    "api.yaml": posting("#/x-types/A", {
      "x-types": { A: to("a/one.yaml#/A") },
      components: { schemas: { N: INTEGER } },
    }),
    "a/one.yaml": { A: to("#/B"), B: to("b/two.yaml") },
    "a/b/two.yaml": to("../../api.yaml#/components/schemas/N"),
    "b/two.yaml": { type: "string" },
  });
});

Deno.test("files that refer to each other make a recursive schema", () => {
  const api = importedFiles({
    "api.yaml": posting("a.yaml"),
    "a.yaml": { type: "object", properties: { b: to("b.yaml") } },
    "b.yaml": { type: "object", properties: { a: to("a.yaml") } },
  });
  assert.deepEqual(api.accepts(...bodies({ b: { a: { b: {} } } }, { b: { a: { b: 1 } } })), [true, false]);
});

Deno.test("paths, operations, parameters and whole sections may be kept in other files", () => {
  const api = importedFiles({
    "api.yaml": { openapi: "3.0.3", paths: to("paths.yaml"), components: to("parts.yaml"), security: to("auth.yaml") },
    "paths.yaml": "/a:\n  $ref: a.yaml\n  delete: {}\n/b:\n  $ref: b.yaml",
    "a.yaml": { get: to("get.yaml"), parameters: to("parameters.yaml") },
    "b.yaml": { put: {} },
    "get.yaml": { operationId: "a", description: to("a.md") },
    "a.md": "# Lists: all",
    "parameters.yaml": [{ name: "n", in: "query", schema: to("api.yaml#/components/schemas/N") }],
    "parts.yaml": { schemas: to("schemas.yaml"), securitySchemes: { key: to("key.yaml") } },
    "schemas.yaml": { N: INTEGER },
    "key.yaml": { type: "http", scheme: "bearer" },
    "auth.yaml": [{ key: [] }],
  }, { credentials: [{ scheme: "key", reference: "env:KEY" }] });
  assert.equal(api.readiness, "READY");
  assert.deepEqual(api.operations.map(({ id }) => id), ["a", "delete_a", "put_b"]);
  assert.deepEqual([api.operations[0].description, api.operations[0].auth], ["# Lists: all", [["key"]]]);
  assert.deepEqual(api.accepts({ n: 1 }, { n: "x" }), [true, false]);
});

Deno.test("$self and $id name what is at hand, so nothing needs fetching", () => {
  const published = { openapi: "3.2.0", $self: "https://example.invalid/v1/openapi" };
  const components = { schemas: { N: INTEGER } };
  for (const ref of ["n.yaml", "https://example.invalid/v1/n.yaml", "/v1/openapi#/components/schemas/N"]) {
    assertTakesIntegers({ "api.yaml": posting(ref, { ...published, components }), "n.yaml": INTEGER });
  }
  const schemas = { A: { $id: "urn:example:a", $ref: "#/$defs/n", $defs: { n: INTEGER } } };
  assertTakesIntegers({ "api.yaml": posting("urn:example:a", { openapi: "3.1.0", components: { schemas } }) });
});

Deno.test("a $ref that cannot be bundled blocks, and says why", () => {
  const reasons = {
    "missing.yaml": /does not exist/,
    "https://example.invalid/n.yaml": /is remote/,
    "//example.invalid/n.yaml": /is remote/,
    "../outside.yaml": /outside the description's folder/,
    "%2E%2E/outside.yaml": /outside the description's folder/,
    "../api-two/n.yaml": /outside the description's folder/,
    "folder": /not a regular file/,
    "broken.yaml": /cannot be read/,
    "words.yaml": /not part of an API description/,
    "folder/n.yaml#/nothing": /points at nothing/,
    "folder/n.yaml#/local": /points at nothing/,
    "folder/n.yaml#/circle": /back to itself/,
    "folder/n.yaml#/circle/a": /points at nothing/,
  };
  for (const [ref, reason] of Object.entries(reasons)) {
    const api = importedFiles({
      "api.yaml": posting(ref, { components: { schemas: { N: INTEGER } } }),
      "../outside.yaml": { title: "private" },
      "../api-two/n.yaml": { title: "private" },
      "broken.yaml": "a: [private",
      "words.yaml": "private",
      "folder/n.yaml": { local: to("#/components/schemas/N"), circle: to("#/circle") },
    });
    assert.equal(api.readiness, "BLOCKED", ref);
    assert.match(api.findings[0].message, reason, ref);
    assert.doesNotMatch(api.text, /private/);
  }
});

Deno.test("a link is followed only within the folder", { ignore: Deno.build.os === "windows" }, () => {
  const links = { "in.yaml": { linkTo: "n.yaml" }, "out.yaml": { linkTo: "../n.yaml" }, up: { linkTo: ".." } };
  const files = { "n.yaml": INTEGER, "../n.yaml": INTEGER, ...links };
  assertTakesIntegers({ "api.yaml": posting("in.yaml"), ...files });
  for (const ref of ["out.yaml", "up/n.yaml"]) {
    const { readiness, read } = importedFiles({ "api.yaml": posting(ref), ...files });
    assert.deepEqual([readiness, read], ["BLOCKED", []]);
  }
});

Deno.test("wherever an unresolved $ref stands, the description is not ready", () => {
  const gone = to("gone.yaml");
  const items = [
    gone,
    to("item.yaml"),
    { ...gone, get: {} },
    { get: gone },
    { get: {}, parameters: gone },
    { get: {}, servers: gone },
    { additionalOperations: gone },
    { get: { security: gone } },
    { get: { requestBody: { content: gone } } },
    { get: { responses: { default: gone } } },
    { get: { responses: { 200: { content: { "a/b": { schema: to("list.yaml") } } } } } },
    withBody({ properties: gone }),
    withBody({ enum: gone }),
  ];
  const sources = [
    ...items.map((item) => described({ "/a": item, "/fine": { get: {} } }, { openapi: "3.2.0" })),
    ...["paths", "servers", "security", "components"].map((key) =>
      described({ "/fine": { get: {} } }, { [key]: gone })
    ),
  ];
  for (const source of sources) {
    const api = importedFiles({ "api.yaml": source, "item.yaml": gone, "list.yaml": { items: gone } });
    assert.notEqual(api.readiness, "READY", JSON.stringify(source));
  }
});

Deno.test("an unresolved $ref does not block when no allowed operation needs it, or it is only data", () => {
  const source = described({
    "/a": to("gone.yaml"),
    "/b": withBody({ example: to("n.yaml"), default: to("gone.yaml") }),
  });
  const { readiness, read } = importedFiles({ "api.yaml": source, "n.yaml": INTEGER }, { allow: ["POST /b"] });
  assert.deepEqual([readiness, read], ["READY", []]);
});

Deno.test("the size limit counts all the files together", () => {
  const files = { "api.yaml": posting("n.yaml"), "n.yaml": INTEGER };
  assert.throws(() => importedFiles(files, { descriptionBytes: MAX_DESCRIPTION_BYTES }), { code: "INPUT_TOO_LARGE" });
});
