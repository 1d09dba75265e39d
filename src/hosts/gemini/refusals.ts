// Gemini CLI sends no event for a person's "no" at its prompt. Its transcript has the call, with a reason that it gives
// only there. It writes a reply of the model again, whole, each time that one of its calls changes.
import { type JsonObject, parseJson } from "../../platform/json.ts";
import { objectIn, RECENT_BYTES, RECENT_REPLIES, tailOf, textIn } from "../claude_format.ts";

/** A call that is interrupted, or that waited behind the refused one, has another reason. */
const DENIED = "[Operation Cancelled] Reason: User denied execution.";

const MAX_CALLS_IN_REPLY = 100;

export interface RefusedCall {
  /** The transcript's own, which no event has. */
  id: string;
  /** In the fields of a hook event. */
  call: JsonObject;
  /** The other calls of its reply, which may have run meanwhile. */
  others: JsonObject[];
  /** From the model's reply to the refusal. */
  between: { fromMs: number; toMs: number };
}

export function wasRefused({ status, result }: JsonObject): boolean {
  const [part] = [result].flat();
  return status === "cancelled" && objectIn(objectIn(objectIn(part).functionResponse).response).error === DENIED;
}

function asHookFields({ name, args }: JsonObject): JsonObject {
  return { tool_name: name, tool_input: args };
}

function timeOf({ timestamp }: JsonObject): number {
  return Date.parse(textIn(timestamp) ?? "");
}

function refusedIn(reply: JsonObject): RefusedCall[] {
  const calls = [reply.toolCalls].flat().map(objectIn);
  if (calls.length > MAX_CALLS_IN_REPLY) return [];
  return calls.filter(wasRefused).flatMap((call) => {
    const [id, fromMs, toMs] = [textIn(call.id), timeOf(reply), timeOf(call)];
    const others = calls.filter((other) => other !== call).map(asHookFields);
    return id && fromMs <= toMs ? [{ id, call: asHookFields(call), others, between: { fromMs, toMs } }] : [];
  });
}

/** The calls of the model's latest replies that the person refused, oldest first. */
export function refusedByPerson({ transcript_path }: JsonObject): RefusedCall[] {
  const tail = tailOf(textIn(transcript_path), RECENT_BYTES);
  if (!tail.includes(DENIED)) return [];
  const replies = new Map<unknown, JsonObject>();
  for (const line of tail.split("\n")) {
    if (!line.includes('"toolCalls"')) continue;
    const record = objectIn(parseJson(line));
    if (record.type === "gemini") replies.set(record.id, record);
  }
  return [...replies.values()].slice(-RECENT_REPLIES).flatMap(refusedIn);
}
