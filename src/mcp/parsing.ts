import { HOOK_TOOL } from "../hosts/hook_tool.ts";
import { isObject, parseJson } from "../platform/json.ts";
import { type LongLine, MAX_LINE_BYTES, TOO_LONG } from "../platform/lines.ts";
import { decodeStrictUtf8 } from "../platform/text.ts";
import { invalidRequest, RpcError } from "./rpc_errors.ts";
import {
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCNotificationSchema,
  JSONRPCRequestSchema,
  JSONRPCResponseSchema,
  type RequestId,
} from "./sdk.ts";

const MAX_ID_CHARS = 1000;

export function tooLong(): RpcError {
  return invalidRequest(`The line is over ${MAX_LINE_BYTES} bytes; send less in one message`);
}

/** A host waits for a hook until it times out, so such a call is owed its ID however long it is. */
export function startsHookCall(start: string): boolean {
  return new RegExp(`"name": ?"${HOOK_TOOL}"`).test(start);
}

/** Hosts write it before the parameters, or after them. */
export function idAtEnds({ start, end }: LongLine): RequestId | null {
  const [, first] = /^\{[^{]*"id": ?(\d+|"[^"\\]*")/.exec(start) ?? [];
  const [, last] = /"id": ?(\d+|"[^"\\]*")[^{}]*\}\s*$/.exec(end) ?? [];
  return idOf({ id: parseJson(first ?? last ?? "") });
}

/** The JSON value on a line, or undefined for a blank one. Throws an RpcError. */
export function parseLine(line: Uint8Array | typeof TOO_LONG): unknown {
  if (line === TOO_LONG) throw tooLong();
  try {
    const text = decodeStrictUtf8(line);
    return text.trim() === "" ? undefined : JSON.parse(text);
  } catch (error) {
    const expected = error instanceof SyntaxError ? "JSON" : "UTF-8";
    throw new RpcError(ErrorCode.ParseError, `The line is not valid ${expected}; send one UTF-8 JSON message per line`);
  }
}

/** The ID that a reply can carry, or null when the message has no valid one. */
export function idOf(value: unknown): RequestId | null {
  const id = isObject(value) ? value.id : undefined;
  if (typeof id === "number" && Number.isSafeInteger(id)) return id;
  if (typeof id === "string" && id.length <= MAX_ID_CHARS) return id;
  return null;
}

/**
 * A message that the SDK is sure to accept, since it drops any other in silence. Undefined for a malformed
 * notification or response, which JSON-RPC forbids answering. Throws an RpcError.
 */
export function parseMessage(value: unknown): JSONRPCMessage | undefined {
  if (!isObject(value)) throw invalidRequest("A message must be a JSON object");
  if (!("method" in value) && ("result" in value || "error" in value)) {
    return JSONRPCResponseSchema.safeParse(value).data;
  }
  const { jsonrpc, id, method } = value;
  const params = value.params ?? undefined;
  if (jsonrpc !== "2.0" || typeof method !== "string") {
    throw invalidRequest('A message needs "jsonrpc": "2.0" and a method');
  }
  if (id === undefined) return JSONRPCNotificationSchema.safeParse({ jsonrpc, method, params }).data;
  if (idOf(value) === null) {
    throw invalidRequest(`An id must be an integer or a string of at most ${MAX_ID_CHARS} characters`);
  }
  const request = JSONRPCRequestSchema.safeParse({ jsonrpc, id, method, params }).data;
  if (request) return request;
  const prefix = method === "tools/list" ? "TOOLS_LIST_STATE_OR_PARAMS_DENY: " : "";
  throw new RpcError(ErrorCode.InvalidParams, `${prefix}params must be an object, with a well-formed _meta if any`);
}
