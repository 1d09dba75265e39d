// The calls that Claude Code's transcript shows to have finished, in the form of the events that follow them.
import { type JsonObject, parseJson } from "../../platform/json.ts";
import { objectIn, tailOf, textIn } from "../claude_format.ts";

/** It is read once a turn, and must reach past a few results that were too large for the server. */
const TAIL_BYTES = 8 * 1_048_576;

/** Undefined for a call that was refused or cut short, after which no such event need come. */
function endOf({ is_error, content }: JsonObject, { toolUseResult, cwd }: JsonObject): JsonObject | undefined {
  if (!is_error) return { hook_event_name: "PostToolUse", tool_response: toolUseResult, cwd };
  const hasExited = /^Exit code (?!1[34]\d\b)\d+(\n|$)/.test(textIn(content) ?? "");
  return hasExited ? { hook_event_name: "PostToolUseFailure", error: content, cwd } : undefined;
}

/** Oldest first, and only the main agent's. Undefined if there is no transcript. */
export function finishedSince(path: string | undefined, sinceMs: number): JsonObject[] | undefined {
  const tail = tailOf(path, TAIL_BYTES);
  if (tail === "") return undefined;
  const ends = new Map<unknown, JsonObject | undefined>();
  const events: JsonObject[] = [];
  for (const line of tail.split("\n").reverse()) {
    if (!line.includes('"message"')) continue;
    const record = objectIn(parseJson(line));
    if (Date.parse(textIn(record.timestamp) ?? "") < sinceMs) break;
    const blocks = record.isSidechain ? [] : [objectIn(record.message).content].flat().map(objectIn);
    for (const block of blocks.toReversed()) {
      if (block.type === "tool_result") ends.set(block.tool_use_id, endOf(block, record));
      const end = block.type === "tool_use" && ends.get(block.id);
      if (end) events.push({ ...end, tool_use_id: block.id, tool_name: block.name, tool_input: block.input });
    }
  }
  return events.reverse();
}
