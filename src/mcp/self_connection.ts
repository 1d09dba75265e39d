import { serve } from "./server.ts";
import { LATEST_PROTOCOL_VERSION } from "./versions.ts";
import type { JsonObject } from "../platform/json.ts";
import { chunksOf, type Reader, readLines, type Writer, writeText } from "../platform/lines.ts";
import { decodeText } from "../platform/text.ts";
import type { Toolbox } from "../tools/toolbox.ts";

/** What is written can be read, in order. */
function pipe(): Reader & Writer {
  const queued: Uint8Array[] = [];
  let arrival = Promise.withResolvers<void>();
  return {
    write(bytes) {
      queued.push(new Uint8Array(bytes));
      arrival.resolve();
      return Promise.resolve(bytes.length);
    },
    async read(buffer) {
      while (queued.length === 0) await (arrival = Promise.withResolvers()).promise;
      const next = queued.shift() as Uint8Array;
      buffer.set(next.subarray(0, buffer.length));
      if (next.length > buffer.length) queued.unshift(next.subarray(buffer.length));
      return Math.min(next.length, buffer.length);
    },
  };
}

export type Ask = (method: string, params?: JsonObject) => Promise<JsonObject>;

/** Shakes hands with a server in this process, over the real framing. An error reply throws. */
export async function connectToSelf(toolbox: Toolbox): Promise<Ask> {
  const [requests, replies] = [pipe(), pipe()];
  await serve(toolbox, "dotted", requests, replies);
  const lines = readLines(chunksOf(replies));
  const send = (message: JsonObject): Promise<void> =>
    writeText(requests, JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  const ask: Ask = async (method, params) => {
    await send({ id: method, method, params });
    const { result, error } = JSON.parse(decodeText((await lines.next()).value)) as {
      result: JsonObject;
      error?: Error;
    };
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
  await ask("initialize", {
    protocolVersion: LATEST_PROTOCOL_VERSION,
    capabilities: {},
    clientInfo: { name: "doctor", version: "1" },
  });
  await send({ method: "notifications/initialized" });
  return ask;
}
