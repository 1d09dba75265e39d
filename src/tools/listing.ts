import type { JsonObject } from "../platform/json.ts";
import type { Annotations, ToolGroup } from "./tool.ts";

/** The part of JSON Schema that tool schemas use. */
export interface JsonSchema extends JsonObject {
  type?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: boolean | JsonSchema;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  enum?: string[];
  maxLength?: number;
}

/** A tool as plain data. Generated at build time, so that listing tools evaluates no schema. */
export interface ListedTool {
  name: string;
  group: ToolGroup;
  schema_digest: string;
  description: string;
  annotations: Annotations;
  inputSchema: JsonSchema;
  outputSchema: JsonSchema;
}

/** A tool's name for hosts that allow no dots. */
export function underscored(name: string): string {
  return name.replaceAll(".", "_");
}
