import { Refusal } from "../platform/refusal.ts";
import { invalidRequest, RpcError, rpcRefusal } from "./rpc_errors.ts";
import { BATCHING_VERSION, LATEST_PROTOCOL_VERSION, NULL_ID_VERSIONS, PROTOCOL_VERSIONS } from "./versions.ts";
import { ErrorCode, InitializeRequestSchema, type JSONRPCRequest } from "./sdk.ts";

/**
 * Refuses tool requests until the handshake is complete. It sees messages in the order of their arrival, whereas the
 * SDK runs its handlers later and checks nothing.
 */
export class Handshake {
  #version: string | undefined;
  #complete = false;

  get allowsBatches(): boolean {
    return this.#version === BATCHING_VERSION;
  }

  /**
   * The `id` of a reply to a message that has no valid one. The latest schema and the SDK's client reject null and
   * allow none, so there is none until an older version is agreed.
   */
  get unknownId(): null | undefined {
    return NULL_ID_VERSIONS.includes(this.#version ?? LATEST_PROTOCOL_VERSION) ? null : undefined;
  }

  notified(method: string): void {
    if (method === "notifications/initialized" && this.#version) this.#complete = true;
  }

  /** The request as the SDK should see it. Throws an RpcError. */
  admit(request: JSONRPCRequest): JSONRPCRequest {
    if (request.method === "initialize") return this.#initialize(request);
    if (this.#complete || !["tools/list", "tools/call"].includes(request.method)) return request;
    const code = request.method === "tools/list" ? "TOOLS_LIST_STATE_OR_PARAMS_DENY" : "HANDSHAKE_REQUIRED";
    throw rpcRefusal(ErrorCode.InvalidRequest, new Refusal(code, `${request.method} came before the handshake`));
  }

  #initialize(request: JSONRPCRequest): JSONRPCRequest {
    if (this.#version) throw invalidRequest("This connection is initialized already");
    const params = InitializeRequestSchema.safeParse(request).data?.params;
    if (!params) {
      throw new RpcError(ErrorCode.InvalidParams, "initialize needs protocolVersion, capabilities and clientInfo");
    }
    // The SDK would also agree to versions that this server does not implement.
    this.#version = PROTOCOL_VERSIONS.includes(params.protocolVersion)
      ? params.protocolVersion
      : LATEST_PROTOCOL_VERSION;
    return { ...request, params: { ...params, protocolVersion: this.#version } };
  }
}
