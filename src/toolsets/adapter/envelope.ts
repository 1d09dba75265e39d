import * as z from "zod";
import type { Reconciliation } from "../../domain/operations/reconciliation.ts";
import type { Answer } from "../../domain/operations/replay.ts";
import { isObject } from "../../platform/json.ts";
import { Refusal } from "../../platform/refusal.ts";
import { identifier, proofText, sha256Hex } from "../../platform/schemas.ts";
import type { ToolContext } from "../context.ts";

export const CALL_VERSION = "packr.agent-mcp.call.v1";
const RESULT_VERSION = "packr.agent-mcp.result.v1";

/** Strict, so that no path, command or address can ride along. */
export const callSchema = z.strictObject({
  schema_version: z.literal(CALL_VERSION).describe("Fixed"),
  operation_ref: identifier.describe("New unless a retry"),
  expected_release_catalog_digest: sha256Hex.describe("See setup.status"),
  workspace_id: identifier.describe("See setup.status"),
  request: z.record(z.string(), z.unknown()).describe("The tool's own arguments"),
  client_session_id: proofText.describe("From onboard"),
});

type EnvelopeShape = Omit<typeof callSchema.shape, "request"> & { request: z.ZodObject };

/** The envelope around one tool's own arguments. */
export function callSchemaWith(request: z.ZodObject): z.ZodObject<EnvelopeShape, z.core.$strict> {
  const hasArguments = Object.keys(request.shape).length > 0;
  return callSchema.extend({ request: request.describe(hasArguments ? "Input" : "Send {}") });
}

export type Call = z.output<typeof callSchema>;

const productResultSchema = z.object({
  reason: z.string(),
  payload: z.looseObject({ native_return: z.enum(["Ok", "Err"]) }),
});

export const resultSchema = z.object({
  schema_version: z.literal(RESULT_VERSION),
  operation_ref: z.string().nullable(),
  transport_status: z.enum(["OK", "DENIED", "UNCERTAIN"]),
  product_result: productResultSchema.nullable(),
  reconciliation: z.object({
    state: z.string(),
    reserved_at: z.string().optional(),
    recorded_at: z.string().optional(),
    note: z.string().optional(),
  }),
  error: z.looseObject({ code: z.string(), message: z.string(), next_action: z.string() }).optional(),
});

export type Result = z.output<typeof resultSchema>;

export function answered(ref: string | null, { result, reconciliation }: Answer): Result {
  return {
    schema_version: RESULT_VERSION,
    operation_ref: ref,
    transport_status: "OK",
    product_result: result,
    reconciliation,
  };
}

export function refused(ref: string | null, refusal: Refusal, reconciliation: Reconciliation): Result {
  return {
    schema_version: RESULT_VERSION,
    operation_ref: ref,
    transport_status: refusal.code === "RECONCILIATION_REQUIRED_NO_REINVOKE" ? "UNCERTAIN" : "DENIED",
    product_result: null,
    reconciliation,
    error: refusal.body(),
  };
}

/** The reference in arguments that may be malformed in any other way. */
export function referenceIn(args: unknown): string | null {
  return identifier.safeParse(isObject(args) ? args.operation_ref : undefined).data ?? null;
}

/** Refuses a call that was meant for another release or another workspace. */
export function checkAddressee(call: Partial<Call>, { release, setup }: ToolContext): void {
  const check = (code: Refusal["code"], field: keyof Call, actual: string | undefined): void => {
    const expected = call[field];
    if (expected === undefined || actual === undefined || expected === actual) return;
    throw new Refusal(code, `${field} is ${expected}, but this server's is ${actual}`, {
      expected,
      actual,
      next_action:
        "Check with vibepackr.setup.status that this is the server you meant, and use the values it reports.",
    });
  };
  check("CATALOG_IDENTITY_OR_ALLOWLIST_DENY", "expected_release_catalog_digest", release?.catalogDigest);
  check("WORKSPACE_ID_MISMATCH", "workspace_id", setup.registration?.workspace_id);
}
