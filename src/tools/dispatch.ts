import { reportedRefusal } from "../platform/internal_errors.ts";
import type { JsonObject } from "../platform/json.ts";
import { maskingNotice } from "../platform/redaction.ts";
import { Refusal, refuseProblems } from "../platform/refusal.ts";
import { problemsOf } from "../platform/schemas.ts";
import { jsonBytes } from "../platform/text.ts";
import { MAX_RESULT_BYTES } from "./paging.ts";
import type { JsonSchema } from "./listing.ts";
import { maskedArguments } from "./arguments.ts";
import type { Mask } from "./masking.ts";
import type { Tool, ToolResult } from "./tool.ts";

/** The one way that a tool is run: validate, run, and turn anything thrown into a coded result. */
export async function dispatch<Context>(
  tool: Tool<Context>,
  inputSchema: JsonSchema,
  args: unknown,
  context: Context,
  maskFor: (texts: string[]) => Promise<Mask>,
): Promise<ToolResult> {
  try {
    const { parsed, masked } = await maskedArguments(tool.input, inputSchema, args, maskFor);
    if (!parsed.success) throw refuseProblems("INVALID_ARGUMENTS", problemsOf(parsed.error));
    const result = await tool.run(parsed.data, context) as JsonObject;
    // A tool that only reads stores nothing, and one that refuses in its own shape has no room for more fields.
    const isTold = masked.size > 0 && !tool.annotations.readOnlyHint && !tool.refuse;
    const body = isTold ? { ...result, masked: maskingNotice(masked) } : result;
    const size = jsonBytes(body);
    if (size > MAX_RESULT_BYTES) {
      throw new Refusal("RESULT_TOO_LARGE", `The result holds ${size} bytes; the limit is ${MAX_RESULT_BYTES}`);
    }
    return { isError: false, body, structured: true };
  } catch (error) {
    const refusal = reportedRefusal(error, `tool ${tool.name}`);
    if (!tool.refuse) return { isError: true, body: { error: refusal.body() }, structured: false };
    return { isError: true, body: await tool.refuse(refusal, args, context) as JsonObject, structured: true };
  }
}
