import assert from "node:assert/strict";
import { join } from "node:path";
import { generatedFiles } from "../../scripts/generate/files.ts";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { jsonBytes } from "../../src/platform/text.ts";
import { LISTED_TOOLS } from "../../src/tools/listed_tools.ts";
import { underscored } from "../../src/tools/listing.ts";

Deno.test("the committed catalogs and references are current", () => {
  for (const [path, content] of Object.entries(generatedFiles())) {
    assert(
      Deno.readTextFileSync(join(PROJECT_ROOT, path)) === content,
      `${path} is out of date: run deno task generate`,
    );
  }
});

Deno.test("the tool list is within its budget", () => {
  // Output schemas are left out: they are for the client, which checks results against them.
  const size = jsonBytes(
    LISTED_TOOLS.map(({ name, description, annotations, inputSchema }) => ({
      name,
      description,
      annotations,
      inputSchema,
    })),
  );
  assert(LISTED_TOOLS.length <= 40 && size < 40_000, `${LISTED_TOOLS.length} tools, ${size} bytes`);
  for (const { name } of LISTED_TOOLS) assert.match(`mcp__packr__${underscored(name)}`, /^\w{1,60}$/);
});

Deno.test("schemas hold nothing that makes a host drop its tools", () => {
  for (const schema of LISTED_TOOLS.flatMap(({ inputSchema, outputSchema }) => [inputSchema, outputSchema])) {
    assert.deepEqual([schema.type, schema.anyOf, schema.oneOf, schema.allOf], [
      "object",
      undefined,
      undefined,
      undefined,
    ]);
    assert.doesNotMatch(JSON.stringify(schema), /"\$(ref|schema|defs)"|"type":\[/);
  }
});

Deno.test("every argument has a description", () => {
  const undescribed = ({ properties = {}, items }, path) => [
    ...items ? undescribed(items, path) : [],
    ...Object.entries(properties).flatMap(([name, schema]) => [
      ...schema.description ? [] : [`${path}.${name}`],
      ...undescribed(schema, `${path}.${name}`),
    ]),
  ];
  assert.deepEqual(LISTED_TOOLS.flatMap(({ name, inputSchema }) => undescribed(inputSchema, name)), []);
});
