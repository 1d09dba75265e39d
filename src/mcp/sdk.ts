// The SDK's export map gives no types for a path that ends in .js, so each would silently be `any` without its hint.

// @ts-types="@modelcontextprotocol/sdk/types"
export {
  type CallToolResult,
  ErrorCode,
  InitializeRequestSchema,
  type JSONRPCMessage,
  type JSONRPCNotification,
  JSONRPCNotificationSchema,
  type JSONRPCRequest,
  JSONRPCRequestSchema,
  JSONRPCResponseSchema,
  type RequestId,
  type Result,
} from "@modelcontextprotocol/sdk/types.js";
export type { Transport } from "@modelcontextprotocol/sdk/shared/transport";
export { Server } from "@modelcontextprotocol/sdk/server";
