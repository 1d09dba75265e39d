import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export const request = (id, method, params = undefined) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
export const toolCall = (id, name, args) => request(id, "tools/call", { name, arguments: args });
export const INITIALIZED = JSON.stringify({ jsonrpc: "2.0", method: "notifications/initialized" });
export const initialize = (protocolVersion = "2025-11-25", capabilities = {}) =>
  request("init", "initialize", { protocolVersion, capabilities, clientInfo: { name: "wire", version: "1" } });

/** A server driven byte by byte, for what the official client would never send. */
export function wire({ command, args }) {
  const child = spawn(command, args);
  child.stdin.on("error", () => {});
  let lines, stderr = "";
  child.stderr.on("data", (chunk) => stderr += chunk);
  const exited = once(child, "exit").then(([code]) => code);
  const self = {
    child,
    exited,
    stderr: () => stderr,
    write: (bytes) => child.stdin.write(bytes),
    /** The next message, or undefined at the end of the output. Nothing is read before the first call. */
    async next() {
      lines ??= createInterface({ input: child.stdout })[Symbol.asyncIterator]();
      const { value } = await lines.next();
      return value === undefined ? undefined : JSON.parse(value);
    },
    ask(line) {
      self.write(line);
      self.write("\n");
      return self.next();
    },
    async handshake(version = undefined, capabilities = undefined) {
      const reply = await self.ask(initialize(version, capabilities));
      self.write(INITIALIZED + "\n");
      return reply;
    },
    async [Symbol.asyncDispose]() {
      child.stdin.end();
      child.stdout.resume();
      await exited;
    },
  };
  return self;
}
