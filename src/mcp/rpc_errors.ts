import type { Refusal } from "../platform/refusal.ts";
import { ErrorCode, type RequestId } from "./sdk.ts";

/** Thrown from a handler, the SDK sends it as it is. */
export class RpcError extends Error {
  constructor(readonly code: number, message: string, readonly data?: unknown) {
    super(message);
  }

  toJSON(): { code: number; message: string; data: unknown } {
    return { code: this.code, message: this.message, data: this.data };
  }
}

export interface Reply {
  jsonrpc: "2.0";
  /** Null or undefined, by the protocol version, when the message had no valid ID. */
  id: RequestId | null | undefined;
}

/** Any other error is a fault in the program, and is thrown on. */
export function errorReply(id: Reply["id"], error: unknown): Reply & { error: RpcError } {
  if (error instanceof RpcError) return { jsonrpc: "2.0", id, error };
  throw error;
}

export function invalidRequest(message: string): RpcError {
  return new RpcError(ErrorCode.InvalidRequest, message);
}

/** Hosts show only an error's message, so the code and the next action go there too. */
export function rpcRefusal(code: ErrorCode, refusal: Refusal): RpcError {
  const body = refusal.body();
  return new RpcError(code, `${body.code}: ${body.message}. ${body.next_action}`, body);
}
