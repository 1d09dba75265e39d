// Other hosts load the hooks that were written for Claude Code, and send events that look much like its own.
import type { JsonObject } from "../../platform/json.ts";
import { objectIn, textIn } from "../claude_format.ts";

/** Claude Code sends none of these. */
const OTHERS_FIELDS = [
  "timestamp",
  "hookEventName",
  "sessionId",
  "conversation_id",
  "cursor_version",
  "workspace_roots",
];

/** A program's folder in a person's home, such as `.codex`. */
const OTHERS_FOLDER = /[\\/]\.(?!claude)\w[^\\/]*[\\/]/;

/** Its own events, tools and MCP tools are all named so. */
const OWN_NAME = /^([A-Z][A-Za-z]*$|mcp__)/;

export function isOfAnotherHost(event: JsonObject): boolean {
  const transcript = textIn(event.transcript_path) ?? "";
  const [folder, , file] = transcript.split(/[\\/]/).slice(-3);
  // After a resume it may name an earlier session's.
  const isOwnTranscript = folder === "projects" && file?.endsWith(".jsonl");
  // These two outweigh the rest, so that a field which a later Claude Code adds does not turn the guards off.
  if (isOwnTranscript && Deno.env.has("CLAUDE_CODE_ENTRYPOINT")) return false;
  const isOdd = (name: unknown): boolean => typeof name === "string" && !OWN_NAME.test(name);
  return OTHERS_FIELDS.some((field) => event[field] !== undefined) || isOdd(event.hook_event_name) ||
    (isOdd(event.tool_name) && typeof objectIn(event.tool_input).command === "string") ||
    (!isOwnTranscript && OTHERS_FOLDER.test(transcript));
}
