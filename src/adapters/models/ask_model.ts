import { Refusal } from "../../platform/refusal.ts";
import { clip, clipBytes } from "../../platform/text.ts";
import type { Completion, HostAbilities, Prompt } from "../../tools/host_abilities.ts";
import { askEndpoint, type Endpoint } from "./chat_completions.ts";

/** Under the minute after which hosts commonly stop waiting. */
const TIMEOUT_SECONDS = 50;
const MAX_RESPONSE_BYTES = 40_000;
const MAX_NAME_CHARS = 200;
const MAX_DECLINED_CHARS = 2000;

export interface ModelAnswer {
  response: string;
  model_used: string;
  routed_via: "endpoint" | "sampling";
  truncated: boolean;
  finish_reason?: string;
  warning?: string;
}

/** Says why a response is not a whole answer, so that neither a part nor an empty text is taken for one. */
function warningFor({ response, finish_reason, declined }: Completion): string | undefined {
  const empty = response.trim() === "";
  if (declined) return `The model declined: ${clip(declined, MAX_DECLINED_CHARS)}`;
  switch (finish_reason) {
    case "length":
      return empty
        ? "The model ran out of tokens before it answered; its reasoning counts too. Raise max_tokens."
        : "The answer was cut short. Raise max_tokens, or shorten prompt if the model's context is full.";
    case "content_filter":
      return "A content filter withheld some or all of the answer.";
    case "tool_calls":
    case "function_call":
      return "The model stopped to call a tool, and has none here. Ask for an answer in text.";
    default:
      return empty ? "The model gave no answer in text. Ask again in other words." : undefined;
  }
}

function boundedAnswer(completion: Completion, route: ModelAnswer["routed_via"]): ModelAnswer {
  const { finish_reason } = completion;
  const response = clipBytes(completion.response, MAX_RESPONSE_BYTES);
  const clipped = response !== completion.response;
  const answer: ModelAnswer = {
    response,
    model_used: clip(completion.model_used, MAX_NAME_CHARS),
    routed_via: route,
    truncated: clipped || finish_reason === "length" || finish_reason === "content_filter",
  };
  if (finish_reason) answer.finish_reason = clip(finish_reason, MAX_NAME_CHARS);
  const warning = clipped
    ? `Only the first ${MAX_RESPONSE_BYTES} bytes are returned. Ask for a shorter answer.`
    : warningFor(completion);
  if (warning) answer.warning = warning;
  return answer;
}

/** Asks the endpoint that the administrator set. Without one, asks the host's own model through sampling. */
export async function askModel(
  prompt: Prompt,
  endpoint: Endpoint | undefined,
  host: HostAbilities,
): Promise<ModelAnswer> {
  if (endpoint) {
    const completion = await askEndpoint(endpoint, prompt, endpoint.timeout_seconds ?? TIMEOUT_SECONDS);
    return boundedAnswer(completion, "endpoint");
  }
  if (!host.complete) throw new Refusal("MODEL_NOT_CONFIGURED", "No model is set, and this host offers no sampling");
  return boundedAnswer(await host.complete(prompt, TIMEOUT_SECONDS * 1000), "sampling");
}
