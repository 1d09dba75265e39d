import { serve } from "./server.ts";
import { LATEST_PROTOCOL_VERSION } from "./versions.ts";
import type { JsonObject } from "../platform/json.ts";
import { chunksOf, type Reader, readLines, type Writer, writeText } from "../platform/lines.ts";
import { type ErrorBody, Refusal } from "../platform/refusal.ts";
import { decodeText } from "../platform/text.ts";
import type { Toolbox } from "../tools/toolbox.ts";

/** One tool from each group that can be called without arguments. The first that is offered is tried. */
const PROBE_TOOLS = ["vibepackr.setup.status", "missions", "identity"];

interface Reply {
  result: JsonObject;
  error?: { message: string };
}

type Ask = (method: string, params?: JsonObject) => Promise<JsonObject>;

/** A pipe in memory: what is written to it can be read from it, in order. */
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
      while (queued.length === 0) {
        arrival = Promise.withResolvers();
        await arrival.promise;
      }
      const next = queued.shift() as Uint8Array;
      buffer.set(next.subarray(0, buffer.length));
      if (next.length > buffer.length) queued.unshift(next.subarray(buffer.length));
      return Math.min(next.length, buffer.length);
    },
  };
}

/** Shakes hands with a server in this process, over the real framing. An error reply throws. */
async function connectToSelf(toolbox: Toolbox): Promise<Ask> {
  const requests = pipe();
  const replies = pipe();
  await serve(toolbox, "dotted", requests, replies);
  const lines = readLines(chunksOf(replies));
  const send = (message: JsonObject): Promise<void> =>
    writeText(requests, JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  const ask: Ask = async (method, params) => {
    await send({ id: method, method, params });
    const line = await lines.next();
    const { result, error } = JSON.parse(decodeText(line.value)) as Reply;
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

/** Does what a host would: shakes hands, lists the tools and calls one. Returns a line that says so, or throws. */
export async function checkProtocol(toolbox: Toolbox): Promise<string> {
  const ask = await connectToSelf(toolbox);
  const { tools } = await ask("tools/list") as { tools: { name: string }[] };
  const name = PROBE_TOOLS.find((probe) => tools.some((tool) => tool.name === probe));
  const { isError, content } = await ask("tools/call", { name }) as { isError: boolean; content: [{ text: string }] };
  if (!isError) return `handshake, ${tools.length} tools listed, ${name} answered`;
  const { error } = JSON.parse(content[0].text) as { error: ErrorBody };
  throw new Refusal(error.code, error.message);
}
