import { once } from "node:events";
import { isObject, type JsonObject, storableJson } from "../../platform/json.ts";
import { MAX_LINE_BYTES, readLines, TOO_LONG } from "../../platform/lines.ts";
import { connect, type Socket } from "../../platform/net.ts";
import { messageOf, Refusal, Unanswered } from "../../platform/refusal.ts";
import { decodeStrictUtf8 } from "../../platform/text.ts";
import { EXCHANGE_TIMEOUT_MS } from "./requests.ts";

const REQUEST_ID = 1;

/** The result in a reply line. Throws a Refusal for an error reply, and anything else for a garbled one. */
function resultIn(line: Uint8Array | typeof TOO_LONG | undefined): unknown {
  if (line === undefined) throw new Error("the connection closed before a reply");
  if (line === TOO_LONG) throw new Error(`it is over ${MAX_LINE_BYTES} bytes`);
  const reply = storableJson(JSON.parse(decodeStrictUtf8(line)));
  if (!isObject(reply) || reply.jsonrpc !== "2.0") throw new Error("it is not a JSON-RPC 2.0 response");
  // A peer that could not read the request answers with a null ID.
  if (isObject(reply.error) && (reply.id === REQUEST_ID || reply.id === null)) {
    throw new Refusal("CONTROL_PLANE_ERROR", "The control plane answered with an error", { error: reply.error });
  }
  if (reply.id !== REQUEST_ID || !("result" in reply)) throw new Error("it is not the result of this request");
  return reply.result;
}

async function exchange(socket: Socket, request: JsonObject): Promise<unknown> {
  socket.write(JSON.stringify(request) + "\n");
  return resultIn((await readLines(socket).next()).value);
}

/** One line out and one line back, under one deadline, however slowly the peer drips its reply. */
export async function query(path: string, method: string, params: JsonObject): Promise<unknown> {
  const socket = connect({ path });
  const timedOut = new Error(`no answer came within ${EXCHANGE_TIMEOUT_MS / 1000} seconds`);
  const timer = setTimeout(() => socket.destroy(timedOut), EXCHANGE_TIMEOUT_MS);
  try {
    await once(socket, "connect").catch((error: unknown) => {
      throw new Refusal("CONTROL_PLANE_UNREACHABLE", `Cannot connect to the control plane: ${messageOf(error)}`);
    });
    return await exchange(socket, { jsonrpc: "2.0", id: REQUEST_ID, method, params });
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (error === timedOut) throw new Unanswered(`the request was sent, and ${timedOut.message}`);
    const why = error instanceof SyntaxError ? "it is not JSON" : messageOf(error);
    throw new Refusal("CONTROL_PLANE_REPLY_INVALID", `The control plane's reply is unusable: ${why}`);
  } finally {
    clearTimeout(timer);
    socket.destroy();
  }
}
