import type * as z from "zod";
import type { JsonObject } from "../platform/json.ts";
import type { Refusal } from "../platform/refusal.ts";

export const TOOL_GROUPS = ["missions", "adapter", "governance"] as const;
export type ToolGroup = typeof TOOL_GROUPS[number];

export interface Annotations {
  readOnlyHint: boolean;
  destructiveHint: boolean;
  idempotentHint: boolean;
  openWorldHint: boolean;
}

/** No tool is destructive: the record only grows. */
export const READS: Annotations = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
};
export const WRITES_ONCE: Annotations = { ...READS, readOnlyHint: false };

export interface ToolResult {
  isError: boolean;
  body: JsonObject;
  /** Whether the body follows the tool's output schema. Clients reject structured content that does not. */
  structured: boolean;
}

/** The one declaration of a tool: it feeds validation, tools/list, the call command, the catalogs and the docs. */
export interface Tool<Context, Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  name: string;
  description: string;
  annotations: Annotations;
  input: Input;
  output: Output;
  run(args: z.output<Input>, context: Context): z.output<Output> | Promise<z.output<Output>>;
  /** For tools that answer a refusal in their own output shape. Sees the arguments as sent. */
  refuse?(refusal: Refusal, args: unknown, context: Context): Promise<z.output<Output>>;
}

/** Fixes a group's context type and leaves the schemas to be inferred. */
export function toolsFor<Context>(): <Input extends z.ZodType, Output extends z.ZodType>(
  tool: Tool<Context, Input, Output>,
) => Tool<Context> {
  return (tool) => tool;
}
