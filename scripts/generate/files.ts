import type * as z from "zod";
import { callSchema } from "../../src/toolsets/adapter/envelope.ts";
import { GROUPS } from "../../src/toolsets/groups.ts";
import { prettyJson } from "../../src/platform/text.ts";
import { setupRequestSchema } from "../../src/config/registration.ts";
import { rulesSchema } from "../../src/config/rules_schema.ts";
import { describeTool, jsonSchemaOf } from "../../src/tools/describe.ts";
import { TOOL_GROUPS } from "../../src/tools/tool.ts";
import { NPM_MANIFEST } from "../release/npm.ts";
import { errorReference, toolReference } from "./reference.ts";

function publicSchema(title: string, schema: z.ZodType): string {
  return prettyJson({
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title,
    ...jsonSchemaOf(schema, "input"),
  });
}

/** Every committed file that is derived from the source, by path. */
export function generatedFiles(): Record<string, string> {
  const tools = TOOL_GROUPS.flatMap((group) => GROUPS[group].map((tool) => describeTool(group, tool)));
  return {
    "catalogs/tools.json": prettyJson(tools),
    "catalogs/call.schema.json": publicSchema("packr.agent-mcp.call.v1", callSchema),
    "catalogs/setup-request.schema.json": publicSchema("packr.agent-mcp.setup-request.v1", setupRequestSchema),
    "catalogs/packr.schema.json": publicSchema("packr.jsonc", rulesSchema),
    // Installing from Git runs prepare, which builds what a packed tarball already holds.
    "package.json": prettyJson({ ...NPM_MANIFEST, scripts: { prepare: "node npm/deno.cjs task build" } }),
    "docs/reference/tools.md": toolReference(tools),
    "docs/reference/errors.md": errorReference(),
  };
}
