import { Refusal } from "../../platform/refusal.ts";
import { clip, clipBytes } from "../../platform/text.ts";
import type { Completion, HostAbilities, Prompt } from "../../tools/host_abilities.ts";
import { askEndpoint, type Endpoint } from "./chat_completions.ts";

/** Under the minute after which hosts commonly stop waiting. */
const TIMEOUT_SECONDS = 50;
const MAX_RESPONSE_BYTES = 40_000;
const MAX_MODEL_NAME_CHARS = 200;

export interface ModelAnswer extends Completion {
  routed_via: "endpoint" | "sampling";
  truncated: boolean;
}

function boundedAnswer(completion: Completion, route: ModelAnswer["routed_via"]): ModelAnswer {
  const response = clipBytes(completion.response, MAX_RESPONSE_BYTES);
  return {
    response,
    model_used: clip(completion.model_used, MAX_MODEL_NAME_CHARS),
    routed_via: route,
    truncated: response !== completion.response,
  };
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
