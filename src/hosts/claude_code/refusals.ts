// A person's "no" at Claude Code's prompt ends the turn with no event, and the model is told the same words as when a
// running call is interrupted. Only the host's own fields in the transcript tell the two apart.
import { type JsonObject, parseJson } from "../../platform/json.ts";
import { objectIn, RECENT_BYTES, RECENT_REPLIES, tailOf, textIn } from "../claude_format.ts";

const MAX_REFUSALS = 32;

/** Most transcripts hold no refusal, and need no parsing. */
const MAY_HOLD_REFUSAL = '"toolDenialKind"';

/** A "no" with a comment has the decision, and a plain one the mark. */
export function wasRefused(
  { toolDenialKind, toolDenialBeforeRun, toolCallEnded, permissionDecision }: JsonObject,
): boolean {
  if (toolDenialKind !== "user-rejected") return false;
  if (toolCallEnded !== undefined && toolCallEnded !== "stopped_before_run") return false;
  return toolDenialBeforeRun === true || objectIn(permissionDecision).decision === "reject";
}

/** The calls of the model's latest replies that the person refused, oldest first, in the fields of a hook event. */
export function refusedByPerson(event: JsonObject): JsonObject[] {
  // A subagent goes on after a "no", so its batch shows it. The transcript that its events name is its parent's.
  if (event.agent_id !== undefined) return [];
  const tail = tailOf(textIn(event.transcript_path), RECENT_BYTES);
  if (!tail.includes(MAY_HOLD_REFUSAL)) return [];
  const ids = new Set<unknown>();
  const calls: JsonObject[] = [];
  const replies = new Set<unknown>();
  for (const line of tail.split("\n").reverse()) {
    if (!line.includes('"message"')) continue;
    const record = objectIn(parseJson(line));
    const message = objectIn(record.message);
    const blocks = [message.content].flat().map(objectIn);
    if (record.type === "assistant") {
      if (replies.add(message.id).size > RECENT_REPLIES) break;
      for (const { id, name, input } of blocks) {
        if (ids.delete(id)) calls.push({ tool_use_id: id, tool_name: name, tool_input: input });
      }
    } else if (record.type === "user" && wasRefused(record)) {
      // The fields are the record's, so with several results they would not say which call they are of.
      const [id, ...others] = blocks.flatMap(({ tool_use_id }) => textIn(tool_use_id) ?? []);
      if (id && others.length === 0) ids.add(id);
    }
  }
  return calls.slice(0, MAX_REFUSALS).reverse();
}
