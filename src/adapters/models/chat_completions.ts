// A client for an endpoint that speaks OpenAI's chat completions protocol.
import { readSecret } from "../../config/secrets.ts";
import type { Settings } from "../../config/settings.ts";
import { sleep } from "../../platform/clock.ts";
import { collect } from "../../platform/lines.ts";
import { withoutKnownSecrets } from "../../platform/redaction.ts";
import { messageOf, Refusal } from "../../platform/refusal.ts";
import { clip, decodeText } from "../../platform/text.ts";
import type { Completion, Prompt } from "../../tools/host_abilities.ts";
import { completionOf, wantsMaxCompletionTokens } from "./chat_reply.ts";
import { retryAfterSeconds } from "./retry_after.ts";

const MAX_REPLY_BYTES = 4 * 1_048_576;
const MAX_CAUSE_CHARS = 500;
const MAX_WAITS = 2;
const MAX_WAIT_SECONDS = 10;

const BUSY_STATUSES = [429, 503];
const BAD_REQUEST_STATUSES = [400, 413, 422];

export type Endpoint = NonNullable<Settings["model"]>;

interface HttpReply {
  ok: boolean;
  status: number;
  body: string;
  retryAfterSeconds: number | undefined;
}

type TokenLimit = { max_tokens: number } | { max_completion_tokens: number };

/** The administrator may give the address with or without its last part. */
function completionsUrl(baseUrl: string): URL {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, "/chat/completions");
  return url;
}

async function post(url: URL, request: object, apiKey: string, signal: AbortSignal): Promise<HttpReply> {
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (apiKey) headers.authorization = `Bearer ${apiKey}`;
  // A redirect is an error, so that the prompt and the key go to the administrator's address and nowhere else.
  const reply = await fetch(url, { method: "POST", headers, body: JSON.stringify(request), redirect: "error", signal });
  const bytes = await collect(reply.body ?? [], MAX_REPLY_BYTES);
  if (!bytes) throw new Error(`its reply is over ${MAX_REPLY_BYTES} bytes`);
  return {
    ok: reply.ok,
    status: reply.status,
    body: decodeText(bytes),
    retryAfterSeconds: retryAfterSeconds(reply.headers, Date.now()),
  };
}

/** Sends again only after a reply which says that the model did not run. */
async function sendWithRetries(
  send: (limit: TokenLimit) => Promise<HttpReply>,
  maxTokens: number,
  timeoutSeconds: number,
): Promise<HttpReply> {
  // The older name goes first, because a server that does not know the newer one (Ollama) sets no limit in silence,
  // whereas one that needs it (OpenAI's reasoning models) says so. OpenAI rejects a request that has both.
  let limit: TokenLimit = { max_tokens: maxTokens };
  let waitsLeft = MAX_WAITS;
  // At least half of the time is kept for the answer.
  let secondsLeft = Math.min(MAX_WAIT_SECONDS, timeoutSeconds / 2);
  while (true) {
    const reply = await send(limit);
    if (BAD_REQUEST_STATUSES.includes(reply.status) && "max_tokens" in limit && wantsMaxCompletionTokens(reply.body)) {
      limit = { max_completion_tokens: maxTokens };
      continue;
    }
    const seconds = BUSY_STATUSES.includes(reply.status) ? reply.retryAfterSeconds : undefined;
    if (seconds === undefined || seconds > secondsLeft || waitsLeft === 0) return reply;
    waitsLeft--;
    secondsLeft -= seconds;
    await sleep(seconds * 1000);
  }
}

/** What to do about a failure, where the usual "try again" would mislead. */
function adviceFor({ status, retryAfterSeconds: seconds }: HttpReply): Record<string, unknown> {
  if (seconds !== undefined) return { retry_after_seconds: seconds, next_action: `Try again in ${seconds} s.` };
  if (!BAD_REQUEST_STATUSES.includes(status)) return {};
  return { next_action: "Change what the message names: shorten prompt, lower max_tokens, or leave out temperature." };
}

export async function askEndpoint(
  endpoint: Endpoint,
  { prompt, max_tokens, temperature }: Prompt,
  timeoutSeconds: number,
): Promise<Completion> {
  const apiKey = endpoint.api_key_file ? readSecret(endpoint.api_key_file) : "";
  const url = completionsUrl(endpoint.base_url);
  const unavailable = (reason: string, details = {}): Refusal => {
    // An endpoint that rejects a key may quote it.
    const shown = clip(withoutKnownSecrets(reason, [apiKey]), MAX_CAUSE_CHARS);
    return new Refusal("MODEL_UNAVAILABLE", `The model at ${url.origin}: ${shown}`, details);
  };
  const request = { model: endpoint.name, messages: [{ role: "user", content: prompt }], temperature };
  const signal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  const send = (limit: TokenLimit): Promise<HttpReply> => post(url, { ...request, ...limit }, apiKey, signal);

  let reply: HttpReply;
  try {
    reply = await sendWithRetries(send, max_tokens, timeoutSeconds);
  } catch (error) {
    if (signal.aborted) throw new Refusal("MODEL_TIMEOUT", `The model gave no answer within ${timeoutSeconds} s`);
    // `fetch` gives the reason for a failure as its error's cause.
    throw unavailable(messageOf(error instanceof Error && error.cause ? error.cause : error));
  }
  if (!reply.ok) throw unavailable(`it answered ${reply.status}: ${reply.body}`, adviceFor(reply));
  const completion = completionOf(reply.body, endpoint.name);
  if (!completion) throw unavailable(`its reply is not a chat completion: ${reply.body}`);
  return completion;
}
