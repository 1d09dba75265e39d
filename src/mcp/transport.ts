import {
  chunksOf,
  LongLine,
  MAX_LINE_BYTES,
  type Reader,
  readLines,
  type TOO_LONG,
  type Writer,
} from "../platform/lines.ts";
import { batchLine } from "./batch.ts";
import { Handshake } from "./handshake.ts";
import { Outbox } from "./outbox.ts";
import { idAtEnds, idOf, parseLine, parseMessage, startsHookCall, tooLong } from "./parsing.ts";
import { errorReply, invalidRequest, type Reply } from "./rpc_errors.ts";
import type { JSONRPCMessage, JSONRPCNotification, JSONRPCRequest, RequestId, Transport } from "./sdk.ts";

/** Past either bound no more input is read, so a client that floods or never reads waits instead of filling memory. */
const MAX_WORKING_CALLS = 64;
const MAX_BACKLOG_CHARS = 1_048_576;
const MAX_BATCH_MESSAGES = 100;

/** Calls that wait on the host cannot be bounded by pausing the input, because their answers come by it. */
const MAX_CALLS_WAITING_ON_HOST = 256;

/** Longer than any wait that a call can be in, so that a call in flight gets its result recorded. */
const FINISH_DEADLINE_MS = 30_000;

interface InFlight {
  id: RequestId;
  cancelled: boolean;
  settle(reply: Reply | undefined): void;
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
  #unansweredLines = 0;
  #callsWaitingOnHost = 0;
  #progress = Promise.withResolvers<void>();

  /** `onLongHookCall` is given the start of a hook's call that is too long, before that is refused. */
  constructor(
    private readonly reader: Reader,
    writer: Writer,
    private readonly onLongHookCall?: (start: string) => Promise<void>,
  ) {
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
    await this.#until(() => late || (this.#unansweredLines === 0 && this.#outbox.backlogChars === 0));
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
      // A batch's line may stay unanswered, but there is room for another call now.
      this.#progressed();
    }
    return Promise.resolve();
  }

  /** Runs a call's question to the host, and goes on reading meanwhile. Throws when too many are open already. */
  async askHost<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    if (this.#callsWaitingOnHost >= MAX_CALLS_WAITING_ON_HOST) {
      throw new Error(`${MAX_CALLS_WAITING_ON_HOST} calls are waiting on the host already; send this one again later`);
    }
    this.#callsWaitingOnHost++;
    this.#progressed();
    try {
      return await ask();
    } finally {
      this.#callsWaitingOnHost--;
    }
  }

  /** Only what ends without further input may pause the reading, or the connection would wait on itself. */
  #hasRoom(): boolean {
    // A batch is one line of many requests, and a malformed line is no request, so both are counted.
    const working = Math.max(this.#unansweredLines, this.#inFlight.size) - this.#callsWaitingOnHost;
    return working < MAX_WORKING_CALLS && this.#outbox.backlogChars < MAX_BACKLOG_CHARS;
  }

  /** Wakes whatever waits in `#until`, to test its condition again. */
  #progressed(): void {
    this.#progress.resolve();
    this.#progress = Promise.withResolvers();
  }

  async #until(holds: () => boolean): Promise<void> {
    while (!holds()) await this.#progress.promise;
  }

  async #readAll(): Promise<void> {
    for await (const line of readLines(chunksOf(this.reader), MAX_LINE_BYTES, startsHookCall)) {
      if (this.ending.aborted) return;
      void this.#serve(line);
      await this.#until(() => this.#hasRoom());
    }
  }

  async #serve(line: Uint8Array | typeof TOO_LONG | LongLine): Promise<void> {
    this.#unansweredLines++;
    const answer = await this.#answerLine(line).catch((error: unknown) =>
      JSON.stringify(errorReply(this.#handshake.unknownId, error))
    );
    if (answer) this.#outbox.post(answer);
    this.#unansweredLines--;
    this.#progressed();
  }

  async #answerLine(line: Uint8Array | typeof TOO_LONG | LongLine): Promise<string | undefined> {
    if (line instanceof LongLine) {
      await this.onLongHookCall?.(line.start);
      return JSON.stringify(errorReply(idAtEnds(line) ?? this.#handshake.unknownId, tooLong()));
    }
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
    return await batchLine(value, (message) => this.#answer(message));
  }

  async #answer(value: unknown): Promise<Reply | undefined> {
    try {
      const message = parseMessage(value);
      if (!message) return undefined;
      if ("method" in message && "id" in message) return await this.#forward(this.#handshake.admit(message));
      if ("method" in message) this.#takeNotification(message);
      else this.onmessage?.(message);
    } catch (error) {
      return errorReply(idOf(value) ?? this.#handshake.unknownId, error);
    }
  }

  #takeNotification({ method, params }: JSONRPCNotification): void {
    if (method === "notifications/cancelled") this.#cancel(params?.requestId);
    else this.#handshake.notified(method);
  }

  /** Hands a request to the SDK, which replies through `send`. */
  #forward(request: JSONRPCRequest): Promise<Reply | undefined> {
    return new Promise((settle) => {
      const key = ++this.#lastKey;
      this.#inFlight.set(key, { id: request.id, cancelled: false, settle });
      this.onmessage?.({ ...request, id: key });
    });
  }

  /** Cancelling withholds the reply and stops nothing, so that what a call did is still recorded. */
  #cancel(id: unknown): void {
    for (const request of this.#inFlight.values()) {
      if (request.id === id) request.cancelled = true;
    }
  }
}
