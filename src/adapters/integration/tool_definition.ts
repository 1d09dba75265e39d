import type { JsonObject } from "../../platform/json.ts";
import { clip } from "../../platform/text.ts";
import type { Assessment } from "./analysis.ts";
import type { CheckedOperation } from "./integration.ts";
import { listIn } from "./document/lenient_values.ts";
import { ANNOTATIONS } from "./canonical/keywords.ts";
import { definitionNameOf, mapChildren } from "./canonical/schema_converter.ts";

const MAX_INLINED_SCHEMAS = 1000;
const MAX_INLINED_DEPTH = 48;
const MAX_DESCRIPTION_CHARS = 2000;

/**
 * Some hosts reject a $ref, so schemas are written out in place. Undefined when they recurse or grow too large for
 * that.
 */
function withRefsInlined(input: JsonObject, definitions: Record<string, JsonObject>): JsonObject | undefined {
  let schemaCount = 0;
  let isTooLarge = false;
  const expand = (schema: JsonObject, depth: number): JsonObject => {
    schemaCount++;
    if (depth > MAX_INLINED_DEPTH || schemaCount > MAX_INLINED_SCHEMAS) isTooLarge = true;
    if (isTooLarge) return schema;
    const { $ref: _ref, ...own } = mapChildren(schema, (child) => expand(child, depth + 1));
    const name = definitionNameOf(schema);
    if (name === undefined) return own;
    const target = expand(definitions[name] as JsonObject, depth + 1);
    const onlyAnnotates = Object.keys(own).every((keyword) => ANNOTATIONS.includes(keyword));
    return onlyAnnotates ? { ...target, ...own } : { ...own, allOf: [target, ...listIn(own.allOf)] };
  };
  const expanded = expand(input, 0);
  return isTooLarge ? undefined : expanded;
}

/** An MCP tool that needs nothing outside itself. */
export function toolDefinition(
  name: string,
  { operation, definitions }: CheckedOperation,
  assessment: Assessment,
): JsonObject {
  const { id, description, invocation, input_schema, effect, safe_to_retry, idempotency_key, auth } = operation;
  const inputSchema = withRefsInlined(input_schema, definitions) ?? { ...input_schema, $defs: definitions };
  // A retry is safe only with the key, so the tool may not be called without one.
  const required = idempotency_key && { required: [...new Set([...listIn(inputSchema.required), idempotency_key])] };
  return {
    name,
    description: clip(description || id, MAX_DESCRIPTION_CHARS),
    inputSchema: { ...inputSchema, ...required },
    annotations: {
      readOnlyHint: effect === "read",
      destructiveHint: effect === "destructive",
      idempotentHint: safe_to_retry,
      openWorldHint: true,
    },
    _meta: {
      "packr/operation": {
        id,
        invocation,
        auth,
        approval_required: assessment.approval_required,
        execution_authority: false,
      },
    },
  };
}
