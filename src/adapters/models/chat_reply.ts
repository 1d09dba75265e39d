// Reads the body of a chat completions endpoint's reply.
import * as z from "zod";
import { parseJson } from "../../platform/json.ts";
import type { Completion } from "../../tools/host_abilities.ts";

/** Servers leave these out, send null, or send another type. None of that may cost the caller an answer. */
const optionalText = z.string().optional().catch(undefined);

const choiceSchema = z.object({
  message: z.object({ content: z.string().nullish(), refusal: optionalText }),
  finish_reason: optionalText,
});

const completionSchema = z.object({ model: optionalText, choices: z.tuple([choiceSchema], z.unknown()) });

const errorSchema = z.object({ error: z.object({ param: optionalText, code: optionalText }) });

/** Undefined for a body that is no chat completion. A model's reasoning is not its answer, and is left out. */
export function completionOf(body: string, requestedModel: string): Completion | undefined {
  const completion = completionSchema.safeParse(parseJson(body)).data;
  if (!completion) return undefined;
  const [{ message, finish_reason }] = completion.choices;
  return {
    response: message.content ?? "",
    model_used: completion.model ?? requestedModel,
    finish_reason,
    declined: message.refusal,
  };
}

/** Whether an error asks for the newer name of `max_tokens`. A gateway may pass on the message and drop the code. */
export function wantsMaxCompletionTokens(errorBody: string): boolean {
  const error = errorSchema.safeParse(parseJson(errorBody)).data?.error;
  if (error?.param === "max_tokens" && error.code === "unsupported_parameter") return true;
  return errorBody.includes("max_completion_tokens");
}
