import { messageOf, Refusal } from "../platform/refusal.ts";
import type { Completion, Host, Prompt } from "../tools/host_abilities.ts";
import { ErrorCode, type Server } from "./sdk.ts";

const CONFIRM_TIMEOUT_MS = 300_000;

/** The SDK never removes its abort listener, so each request gets a signal of its own. */
function limits(timeout: number, ending: AbortSignal): { timeout: number; signal: AbortSignal } {
  return { timeout, signal: AbortSignal.any([ending]) };
}

async function confirm(server: Server, ending: AbortSignal, message: string): Promise<boolean> {
  // A required field, because a host may accept an empty form without asking anyone.
  const answer = await server.elicitInput({
    message,
    requestedSchema: {
      type: "object",
      properties: { approve: { type: "boolean", title: "Approve" } },
      required: ["approve"],
    },
  }, limits(CONFIRM_TIMEOUT_MS, ending)).catch(() => undefined);
  return answer?.action === "accept" && answer.content?.approve === true;
}

async function complete(server: Server, ending: AbortSignal, prompt: Prompt, timeoutMs: number): Promise<Completion> {
  try {
    const { content, model } = await server.createMessage({
      messages: [{ role: "user", content: { type: "text", text: prompt.prompt } }],
      maxTokens: prompt.max_tokens,
      temperature: prompt.temperature,
    }, limits(timeoutMs, ending));
    if (content.type !== "text") throw new Error(`it answered with ${content.type}, not text`);
    return { response: content.text, model_used: model };
  } catch (error) {
    const late = error instanceof Error && "code" in error && error.code === ErrorCode.RequestTimeout;
    throw new Refusal(late ? "MODEL_TIMEOUT" : "MODEL_UNAVAILABLE", `The host's model: ${messageOf(error)}`);
  }
}

export function hostOf(server: Server, ending: AbortSignal): Host {
  const { elicitation, sampling } = server.getClientCapabilities() ?? {};
  return {
    confirm: elicitation?.form && ((question) => confirm(server, ending, question)),
    complete: sampling && ((prompt, timeoutMs) => complete(server, ending, prompt, timeoutMs)),
  };
}
