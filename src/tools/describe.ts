import * as z from "zod";
import { digestOfJson } from "../platform/digest.ts";
import { isObject } from "../platform/json.ts";
import type { JsonSchema, ListedTool } from "./listing.ts";
import type { Tool, ToolGroup } from "./tool.ts";

/** Rewrites what some hosts reject (type arrays, $schema), and drops what costs tokens and says nothing. */
function simplified(value: unknown, side: "input" | "output"): unknown {
  if (Array.isArray(value)) return value.map((item) => simplified(item, side));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).flatMap(([key, child]): [string, unknown][] => {
    if (key === "$schema" || key === "propertyNames") return [];
    // Zod bounds every integer by the safe range.
    if (typeof child === "number" && Math.abs(child) === Number.MAX_SAFE_INTEGER) return [];
    if (key === "minLength" && child === 1) return [];
    if (key === "type" && Array.isArray(child)) return [["anyOf", child.map((type) => ({ type }))]];
    // Results stay open, so that a client holding an older schema accepts a field added later.
    if (key === "additionalProperties" && child === false && side === "output") return [];
    if (key === "additionalProperties" && isObject(child) && Object.keys(child).length === 0) return [[key, true]];
    return [[key, simplified(child, side)]];
  });
  return Object.fromEntries(entries);
}

export function jsonSchemaOf(schema: z.ZodType, side: "input" | "output"): JsonSchema {
  const root = simplified(z.toJSONSchema(schema, { io: side }), side) as JsonSchema;
  // It is the default. A nested object keeps it, where it is all that says what the object may hold.
  if (side === "input" && root.additionalProperties === true) delete root.additionalProperties;
  return root;
}

export function describeTool(group: ToolGroup, tool: Tool<never>): ListedTool {
  const schemas = { inputSchema: jsonSchemaOf(tool.input, "input"), outputSchema: jsonSchemaOf(tool.output, "output") };
  const { name, description, annotations } = tool;
  return { name, group, schema_digest: digestOfJson(schemas), description, annotations, ...schemas };
}
