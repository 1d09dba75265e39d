import { messageOf, Refusal } from "../platform/refusal.ts";
import type { Completion, HostAbilities, Prompt } from "../tools/host_abilities.ts";
import { ErrorCode, type Server } from "./sdk.ts";
import type { LineTransport } from "./transport.ts";

const CONFIRM_TIMEOUT_MS = 300_000;

/** A required field, because a host may accept an empty form without asking anyone. */
const APPROVAL_FORM = {
  type: "object" as const,
  properties: { approve: { type: "boolean" as const, title: "Approve" } },
  required: ["approve"],
};

/** Sampling's standard stop reasons, as an endpoint would name them. */
const FINISH_REASONS = new Map([
  ["endTurn", "stop"],
  ["stopSequence", "stop"],
  ["maxTokens", "length"],
  ["toolUse", "tool_calls"],
]);

/** Every question to the host goes through here, so that the transport reads on until the answer comes. */
function ask<Answer>(
  transport: LineTransport,
  timeoutMs: number,
  send: (options: { timeout: number; signal: AbortSignal }) => Promise<Answer>,
): Promise<Answer> {
  // The SDK never removes its abort listener, so each request gets a signal of its own.
  return transport.askHost(() => send({ timeout: timeoutMs, signal: AbortSignal.any([transport.ending]) }));
}

async function confirm(server: Server, transport: LineTransport, message: string): Promise<boolean> {
  const request = { message, requestedSchema: APPROVAL_FORM };
  try {
    const answer = await ask(transport, CONFIRM_TIMEOUT_MS, (options) => server.elicitInput(request, options));
    return answer.action === "accept" && answer.content?.approve === true;
  } catch {
    return false;
  }
}

async function complete(
  server: Server,
  transport: LineTransport,
  prompt: Prompt,
  timeoutMs: number,
): Promise<Completion> {
  const request = {
    messages: [{ role: "user" as const, content: { type: "text" as const, text: prompt.prompt } }],
    maxTokens: prompt.max_tokens,
    temperature: prompt.temperature,
  };
  try {
    const answer = await ask(transport, timeoutMs, (options) => server.createMessage(request, options));
    const { content, model, stopReason } = answer;
    if (content.type !== "text") throw new Error(`it answered with ${content.type}, not text`);
    const finish_reason = stopReason && (FINISH_REASONS.get(stopReason) ?? stopReason);
    return { response: content.text, model_used: model, finish_reason };
  } catch (error) {
    const timedOut = error instanceof Error && "code" in error && error.code === ErrorCode.RequestTimeout;
    throw new Refusal(timedOut ? "MODEL_TIMEOUT" : "MODEL_UNAVAILABLE", `The host's model: ${messageOf(error)}`);
  }
}

/** What the host said, in the handshake, that it can be asked. */
export function abilitiesOf(server: Server, transport: LineTransport): HostAbilities {
  const { elicitation, sampling } = server.getClientCapabilities() ?? {};
  const abilities: HostAbilities = { staysConnected: true };
  if (elicitation?.form) abilities.confirm = (question) => confirm(server, transport, question);
  if (sampling) abilities.complete = (prompt, timeoutMs) => complete(server, transport, prompt, timeoutMs);
  return abilities;
}
