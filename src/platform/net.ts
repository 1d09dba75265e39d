// A static import would be hoisted to the top of the portable bundle, and slow the start of every command.
export const { connect, createServer } = await import("node:net");
export type { Server, Socket } from "node:net";
