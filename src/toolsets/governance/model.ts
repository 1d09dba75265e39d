import * as z from "zod";
import { parseJson } from "../../platform/json.ts";
import { collect } from "../../platform/lines.ts";
import { messageOf, Refusal } from "../../platform/refusal.ts";
import { prose } from "../../platform/schemas.ts";
import { clip, clipBytes, decodeText } from "../../platform/text.ts";
import { readSecret } from "../../config/secrets.ts";
import type { Settings } from "../../config/settings.ts";
import type { Completion, Prompt } from "../../tools/host.ts";
import { READS } from "../../tools/tool.ts";
import { governanceTool } from "./define_tool.ts";

/** Under the minute after which hosts commonly stop waiting. */
const TIMEOUT_SECONDS = 50;
const MAX_REPLY_BYTES = 4 * 1_048_576;
const MAX_RESPONSE_BYTES = 40_000;

const replySchema = z.object({
  model: z.string().optional(),
  choices: z.tuple([z.object({ message: z.object({ content: z.string() }) })], z.unknown()),
});

async function askEndpoint(model: NonNullable<Settings["model"]>, { prompt, ...options }: Prompt): Promise<Completion> {
  const { base_url, name, api_key_file, timeout_seconds = TIMEOUT_SECONDS } = model;
  const key = api_key_file && readSecret(api_key_file);
  const url = new URL(base_url);
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, "/chat/completions");
  const signal = AbortSignal.timeout(Math.ceil(timeout_seconds * 1000));
  try {
    const reply = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model: name, messages: [{ role: "user", content: prompt }], ...options }),
      // The prompt and the key go to the administrator's address and nowhere else.
      redirect: "error",
      signal,
    });
    const bytes = await collect(reply.body ?? [], MAX_REPLY_BYTES);
    if (!bytes) throw new Error(`its reply is over ${MAX_REPLY_BYTES} bytes`);
    const text = decodeText(bytes);
    if (!reply.ok) throw new Error(`it answered ${reply.status}: ${text}`);
    const parsed = replySchema.safeParse(parseJson(text)).data;
    if (!parsed) throw new Error("its reply is not a chat completion");
    return { response: parsed.choices[0].message.content, model_used: parsed.model ?? name };
  } catch (error) {
    if (signal.aborted) throw new Refusal("MODEL_TIMEOUT", `The model gave no answer within ${timeout_seconds} s`);
    const cause = messageOf(error instanceof Error && error.cause || error);
    throw new Refusal(
      "MODEL_UNAVAILABLE",
      `The model at ${url.origin}: ${clip(key ? cause.replaceAll(key, "…") : cause, 500)}`,
    );
  }
}

export const callModel = governanceTool({
  name: "call_model",
  description: "Ask a second model: the one that the administrator set, or else the host's.",
  annotations: { ...READS, idempotentHint: false, openWorldHint: true },
  input: {
    prompt: prose(200_000),
    max_tokens: z.int().min(1).max(32_768).default(1024),
    temperature: z.number().min(0).max(2).optional(),
  },
  output: {
    response: z.string(),
    model_used: z.string(),
    routed_via: z.enum(["endpoint", "sampling"]),
    truncated: z.boolean(),
  },
  async run(prompt, call) {
    // No identity is needed, but a bad proof is refused before anything is sent.
    await call.anyone("read", () => Promise.resolve());
    const { host, setup: { settings: { model } } } = call.context;
    const answer = model ? await askEndpoint(model, prompt) : await host.complete?.(prompt, TIMEOUT_SECONDS * 1000);
    if (!answer) throw new Refusal("MODEL_NOT_CONFIGURED", "No model is set, and this host offers no sampling");
    const response = clipBytes(answer.response, MAX_RESPONSE_BYTES);
    const routed_via = model ? "endpoint" as const : "sampling" as const;
    return { response, model_used: clip(answer.model_used, 200), routed_via, truncated: response !== answer.response };
  },
});
