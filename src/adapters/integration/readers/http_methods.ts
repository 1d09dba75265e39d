import type { Effect } from "../canonical/form.ts";

interface MethodMeaning {
  effect: Effect;
  idempotent?: true;
}

/** The methods that a path item has a field for. `query` came with OpenAPI 3.2. */
export const FIXED_METHODS = ["get", "head", "options", "trace", "put", "post", "patch", "delete", "query"];

const READS: MethodMeaning = { effect: "read" };

/** What RFC 9110, and the specifications of QUERY and WebDAV, say of each method. */
const MEANINGS = new Map<string, MethodMeaning>([
  ...["GET", "HEAD", "OPTIONS", "TRACE", "QUERY", "PROPFIND", "REPORT", "SEARCH"].map((name) => [name, READS] as const),
  ["PUT", { effect: "write", idempotent: true }],
  ["POST", { effect: "write" }],
  ["PATCH", { effect: "write" }],
  ["DELETE", { effect: "destructive", idempotent: true }],
]);

/** Undefined for any other method. Case matters, as it does in HTTP. */
export function meaningOfMethod(method: string): MethodMeaning | undefined {
  return MEANINGS.get(method);
}
