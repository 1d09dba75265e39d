import assert from "node:assert/strict";

export const CACHED = "ADAPTER_LOCAL_CACHED_RESULT_NOT_NEW_PRODUCT_EXECUTION";
export const NO_REINVOKE = "RECONCILIATION_REQUIRED_NO_REINVOKE";

/** Transport status, error code or product reason, and reconciliation state. */
export function outcome({ isError, body }) {
  assert.equal(isError, body.transport_status !== "OK");
  assert.equal(body.product_result === null, isError);
  return [body.transport_status, body.error?.code ?? body.product_result.reason, body.reconciliation.state];
}
