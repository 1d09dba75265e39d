// Some hosts can deliver an event as a call of our running server, which saves starting a process. A setting names the
// event's fields that the host is to send, and here they are put together again.
import { isObject, type JsonObject } from "../platform/json.ts";

/** It is in no tool list, and `call` does not know it. */
export const HOOK_TOOL = "hook_event";

/** The session comes first, so that it can be read from the start of a message that is too long. */
const ALWAYS = ["session_id", "hook_event_name", "cwd", "transcript_path"];

/** A field inside another is named by its path, with dots. */
export function hookToolHandler(server: string, fields: string[], timeout: number): JsonObject {
  const input = Object.fromEntries([...ALWAYS, ...fields].map((field) => [field, `\${${field}}`]));
  return { type: "mcp_tool", server, tool: HOOK_TOOL, input, timeout };
}

export function withPathsNested(fields: JsonObject): JsonObject {
  const nested = ([name = "", ...inner]: string[], value: unknown): JsonObject => ({
    [name]: inner.length > 0 ? nested(inner, value) : value,
  });
  return Object.assign({}, ...Object.entries(fields).map(([path, value]) => nested(path.split(".", 4), value)));
}

/** Whether the host's `_meta` has none of the keys that it gives a model's calls. */
export function lacksKeys(meta: unknown, keys: string[]): boolean {
  return !isObject(meta) || keys.every((key) => !(key in meta));
}
