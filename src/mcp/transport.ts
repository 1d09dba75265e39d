import { Buffer } from "node:buffer";
import { chunksOf, MAX_LINE_BYTES, type Reader, readLines, type TOO_LONG, type Writer } from "../platform/lines.ts";
import { Handshake } from "./handshake.ts";
import { Outbox } from "./outbox.ts";
import { idOf, parseLine, parseMessage } from "./parsing.ts";
import { invalidRequest, RpcError } from "./rpc_errors.ts";
import { ErrorCode, type JSONRPCMessage, type JSONRPCRequest, type RequestId, type Transport } from "./sdk.ts";

/** Past either bound no more input is read, so a client that floods or never reads waits instead of filling memory. */
const MAX_IN_FLIGHT = 64;
const MAX_BACKLOG_CHARS = 1_048_576;
const MAX_BATCH_MESSAGES = 100;

/** Longer than any wait that a call can be in, so that a call in flight gets its result recorded. */
const FINISH_DEADLINE_MS = 30_000;

interface Reply {
  jsonrpc: "2.0";
  id: RequestId | null;
}

interface InFlight {
  id: RequestId;
  cancelled: boolean;
  settle(reply: Reply | undefined): void;
}

function failure(id: RequestId | null, error: unknown): Reply & { error: RpcError } {
  if (error instanceof RpcError) return { jsonrpc: "2.0", id, error };
  throw error;
}

/** Replies that would take the line past its limit become errors. Half the line is kept for those. */
function batchLine(replies: Reply[]): string {
  let used = 0;
  const tooLarge = new RpcError(
    ErrorCode.InternalError,
    "This request ran, but its reply does not fit the batch's line",
  );
  const parts = replies.map((reply) => {
    const text = JSON.stringify(reply);
    return (used += Buffer.byteLength(text)) <= MAX_LINE_BYTES / 2 ? text : JSON.stringify(failure(reply.id, tooLarge));
  });
  return `[${parts.join(",")}]`;
}

/** JSON-RPC over lines. Every line gets the answer that it is owed, whatever it holds, and the next one is served. */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;

  readonly #outbox: Outbox;
  readonly #handshake = new Handshake();
  /** Keyed by a number of our own, because clients do reuse IDs. */
  readonly #inFlight = new Map<RequestId | undefined, InFlight>();
  readonly #ending = new AbortController();
  #lastKey = 0;
  #unanswered = 0;
  #progress = Promise.withResolvers<void>();

  constructor(private readonly reader: Reader, writer: Writer) {
    this.#outbox = new Outbox(writer, () => this.#progressed());
  }

  /** Aborted once the client can send nothing more. */
  get ending(): AbortSignal {
    return this.#ending.signal;
  }

  start(): Promise<void> {
    // A pipe that cannot be read has ended, as far as this side can tell.
    void this.#readAll().catch(() => {}).finally(() => this.stop());
    return Promise.resolve();
  }

  /** Takes no more requests. Those in flight go on. */
  stop(): void {
    this.#ending.abort();
    this.#progressed();
  }

  /** Resolves when the connection has ended and its last reply is out, or the deadline for that has passed. */
  async finished(): Promise<void> {
    await this.#until(() => this.ending.aborted || this.#outbox.broken);
    this.stop();
    let late = false;
    const timer = setTimeout(() => {
      late = true;
      this.#progressed();
    }, FINISH_DEADLINE_MS);
    await this.#until(() => late || (this.#unanswered === 0 && this.#outbox.backlogChars === 0));
    clearTimeout(timer);
  }

  close(): Promise<void> {
    this.stop();
    this.onclose?.();
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    if ("method" in message) {
      this.#outbox.post(JSON.stringify(message));
    } else {
      const request = this.#inFlight.get(message.id);
      this.#inFlight.delete(message.id);
      request?.settle(request.cancelled ? undefined : { ...message, id: request.id });
    }
    return Promise.resolve();
  }

  #progressed(): void {
    this.#progress.resolve();
    this.#progress = Promise.withResolvers();
  }

  async #until(holds: () => boolean): Promise<void> {
    while (!holds()) await this.#progress.promise;
  }

  async #readAll(): Promise<void> {
    for await (const line of readLines(chunksOf(this.reader))) {
      if (this.ending.aborted) return;
      void this.#serve(line);
      await this.#until(() =>
        Math.max(this.#unanswered, this.#inFlight.size) < MAX_IN_FLIGHT && this.#outbox.backlogChars < MAX_BACKLOG_CHARS
      );
    }
  }

  async #serve(line: Uint8Array | typeof TOO_LONG): Promise<void> {
    this.#unanswered++;
    const answer = await this.#answerLine(line).catch((error: unknown) => JSON.stringify(failure(null, error)));
    if (answer) this.#outbox.post(answer);
    this.#unanswered--;
    this.#progressed();
  }

  async #answerLine(line: Uint8Array | typeof TOO_LONG): Promise<string | undefined> {
    const value = parseLine(line);
    if (value === undefined) return undefined;
    if (!Array.isArray(value)) {
      const reply = await this.#answer(value);
      return reply && JSON.stringify(reply);
    }
    if (!this.#handshake.allowsBatches) {
      throw invalidRequest("This protocol version has no batches; send one message per line");
    }
    if (value.length === 0 || value.length > MAX_BATCH_MESSAGES) {
      throw invalidRequest(`A batch holds 1 to ${MAX_BATCH_MESSAGES} messages`);
    }
    const replies = (await Promise.all(value.map((item) => this.#answer(item)))).filter((reply) => reply !== undefined);
    return replies.length > 0 ? batchLine(replies) : undefined;
  }

  async #answer(value: unknown): Promise<Reply | undefined> {
    try {
      const message = parseMessage(value);
      if (!message) return undefined;
      if (!("method" in message)) this.onmessage?.(message);
      else if ("id" in message) return await this.#forward(this.#handshake.admit(message));
      else if (message.method === "notifications/cancelled") this.#cancel(message.params?.requestId);
      else this.#handshake.notified(message.method);
    } catch (error) {
      return failure(idOf(value), error);
    }
  }

  #forward(request: JSONRPCRequest): Promise<Reply | undefined> {
    return new Promise((settle) => {
      this.#inFlight.set(++this.#lastKey, { id: request.id, cancelled: false, settle });
      this.onmessage?.({ ...request, id: this.#lastKey });
    });
  }

  /** Cancelling withholds the reply and stops nothing, so that what a call did is still recorded. */
  #cancel(id: unknown): void {
    for (const request of this.#inFlight.values()) request.cancelled ||= request.id === id;
  }
}
