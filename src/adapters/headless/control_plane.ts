import type * as z from "zod";
import { reportedRefusal } from "../../platform/internal_errors.ts";
import { isObject, type JsonObject, parseJson } from "../../platform/json.ts";
import { readLines, TOO_LONG } from "../../platform/lines.ts";
import { createServer, type Socket } from "../../platform/net.ts";
import { listenOnPipe } from "../../platform/private_pipe.ts";
import { listenPrivately } from "../../platform/private_socket.ts";
import { IS_WINDOWS } from "../../platform/program.ts";
import { refuseProblems } from "../../platform/refusal.ts";
import { problemsOf } from "../../platform/schemas.ts";
import { decodeText } from "../../platform/text.ts";
import { EXCHANGE_TIMEOUT_MS, type Method, REQUESTS } from "./requests.ts";

const MAX_REQUEST_BYTES = 65_536;
const MAX_CONNECTIONS = 128;

export type Methods = { [Name in Method]: (params: z.output<typeof REQUESTS[Name]>) => Promise<JsonObject> };

async function answer(line: Uint8Array | typeof TOO_LONG, methods: Methods): Promise<JsonObject> {
  if (line === TOO_LONG) {
    return { id: null, error: { code: -32600, message: `A request holds at most ${MAX_REQUEST_BYTES} bytes` } };
  }
  const request = parseJson(decodeText(line));
  if (request === undefined) return { id: null, error: { code: -32700, message: "The line is not JSON" } };
  if (!isObject(request) || request.jsonrpc !== "2.0" || !["string", "number"].includes(typeof request.id)) {
    return { id: null, error: { code: -32600, message: "Send one JSON-RPC 2.0 request, with an id" } };
  }
  const { id, params } = request;
  const method = (Object.keys(REQUESTS) as Method[]).find((name) => name === request.method);
  if (!method) return { id, error: { code: -32601, message: `The methods are ${Object.keys(REQUESTS).join(", ")}` } };
  try {
    const parsed = REQUESTS[method].safeParse(params ?? {});
    if (!parsed.success) throw refuseProblems("INVALID_ARGUMENTS", problemsOf(parsed.error));
    return { id, result: await methods[method](parsed.data as never) };
  } catch (error) {
    const data = reportedRefusal(error, `control-plane method ${method}`).body();
    return { id, error: { code: data.code === "INVALID_ARGUMENTS" ? -32602 : -32000, message: data.message, data } };
  }
}

/** Serves one request per connection until `stopped` resolves, then lets the requests under way finish. */
export async function serveControlPlane(
  path: string,
  methods: Methods,
  onReady: () => void,
  stopped: Promise<void>,
): Promise<void> {
  const waiting = new Set<Socket>();
  const serve = async (socket: Socket): Promise<void> => {
    const timer = setTimeout(() => socket.destroy(), EXCHANGE_TIMEOUT_MS);
    socket.on("close", () => {
      clearTimeout(timer);
      waiting.delete(socket);
    });
    waiting.add(socket);
    const { value: line } = await readLines(socket.iterator({ destroyOnReturn: false }), MAX_REQUEST_BYTES).next();
    waiting.delete(socket);
    if (line === undefined) socket.destroy();
    else socket.end(JSON.stringify({ jsonrpc: "2.0", ...await answer(line, methods) }) + "\n", () => socket.destroy());
  };
  // Half-open, so that a client may close its sending side before the reply is ready.
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    // A client that goes away is no fault of the server's.
    const drop = (): void => void socket.destroy();
    serve(socket.on("error", drop)).catch(drop);
  });
  server.maxConnections = MAX_CONNECTIONS;
  await (IS_WINDOWS ? listenOnPipe : listenPrivately)(server, path);
  onReady();
  await stopped;
  const closed = new Promise((resolve) => server.close(resolve));
  for (const socket of waiting) socket.destroy();
  await closed;
}
