import type { JsonObject } from "../../platform/json.ts";
import type { Refusal } from "../../platform/refusal.ts";

/** What an operation returned. */
export interface OperationResult {
  /** "OK", or the code of the failure. */
  reason: string;
  payload: JsonObject & { native_return: "Ok" | "Err" };
}

export function succeeded(payload: JsonObject): OperationResult {
  return { reason: "OK", payload: { native_return: "Ok", ...payload } };
}

/** The operation ran and failed, which is a result like any other. */
export function failed(refusal: Refusal): OperationResult {
  const { code, ...details } = refusal.body();
  return { reason: code, payload: { native_return: "Err", ...details } };
}
