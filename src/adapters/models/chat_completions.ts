// A client for an endpoint that speaks OpenAI's chat completions protocol.
import * as z from "zod";
import { readSecret } from "../../config/secrets.ts";
import type { Settings } from "../../config/settings.ts";
import { parseJson } from "../../platform/json.ts";
import { collect } from "../../platform/lines.ts";
import { withoutKnownSecrets } from "../../platform/redaction.ts";
import { messageOf, Refusal } from "../../platform/refusal.ts";
import { clip, decodeText } from "../../platform/text.ts";
import type { Completion, Prompt } from "../../tools/host_abilities.ts";

const MAX_REPLY_BYTES = 4 * 1_048_576;
const MAX_CAUSE_CHARS = 500;

export type Endpoint = NonNullable<Settings["model"]>;

const replySchema = z.object({
  model: z.string().optional(),
  choices: z.tuple([z.object({ message: z.object({ content: z.string() }) })], z.unknown()),
});

/** The administrator may give the address with or without its last part. */
function completionsUrl(baseUrl: string): URL {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, "/chat/completions");
  return url;
}

async function readCompletion(reply: Response, requestedModel: string): Promise<Completion> {
  const bytes = await collect(reply.body ?? [], MAX_REPLY_BYTES);
  if (!bytes) throw new Error(`its reply is over ${MAX_REPLY_BYTES} bytes`);
  const text = decodeText(bytes);
  if (!reply.ok) throw new Error(`it answered ${reply.status}: ${text}`);
  const completion = replySchema.safeParse(parseJson(text)).data;
  if (!completion) throw new Error("its reply is not a chat completion");
  return { response: completion.choices[0].message.content, model_used: completion.model ?? requestedModel };
}

function unavailable(url: URL, error: unknown, apiKey: string): Refusal {
  // `fetch` gives the reason for a failure as its error's cause.
  const cause = error instanceof Error && error.cause ? error.cause : error;
  // An endpoint that rejects a key may quote it.
  const reason = withoutKnownSecrets(messageOf(cause), [apiKey]);
  return new Refusal("MODEL_UNAVAILABLE", `The model at ${url.origin}: ${clip(reason, MAX_CAUSE_CHARS)}`);
}

export async function askEndpoint(
  endpoint: Endpoint,
  { prompt, ...options }: Prompt,
  timeoutSeconds: number,
): Promise<Completion> {
  const apiKey = endpoint.api_key_file ? readSecret(endpoint.api_key_file) : "";
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (apiKey) headers.authorization = `Bearer ${apiKey}`;
  const body = JSON.stringify({ model: endpoint.name, messages: [{ role: "user", content: prompt }], ...options });
  const url = completionsUrl(endpoint.base_url);
  const signal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  try {
    // A redirect is an error, so that the prompt and the key go to the administrator's address and nowhere else.
    const reply = await fetch(url, { method: "POST", headers, body, redirect: "error", signal });
    return await readCompletion(reply, endpoint.name);
  } catch (error) {
    if (signal.aborted) throw new Refusal("MODEL_TIMEOUT", `The model gave no answer within ${timeoutSeconds} s`);
    throw unavailable(url, error, apiKey);
  }
}
