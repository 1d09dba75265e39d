// Reads the end of Codex's transcript, a file of JSON lines, into what it says about each call.
import { type JsonObject, parseJson } from "../../platform/json.ts";
import { objectIn, textIn } from "../events.ts";

/** Codex keeps about 64 KiB of a command's output, so this holds a dozen of the longest records. */
export const TRANSCRIPT_TAIL_BYTES = 1_048_576;

/** A call that a script of the model made has only an `item`. One that was stopped before it ran may have none. */
export interface RecordedCall {
  id: string;
  /** What the model asked for. */
  request?: JsonObject;
  /** What the model was told. The host's heading comes first, so no command can write its start. */
  reply?: string;
  /** The host's record of the call's end. */
  item?: JsonObject;
}

function tailOf(path: string): string {
  try {
    const { isFile, size } = Deno.statSync(path);
    // Opening a pipe would wait for a writer.
    if (!isFile) return "";
    const tail = new Uint8Array(Math.min(size, TRANSCRIPT_TAIL_BYTES));
    const file = Deno.openSync(path);
    try {
      file.seekSync(size - tail.length, Deno.SeekMode.Start);
      return new TextDecoder().decode(tail.subarray(0, file.readSync(tail) ?? 0));
    } finally {
      file.close();
    }
  } catch {
    // A session may keep no transcript, and then its outcomes are unknown.
    return "";
  }
}

/** The calls of one thread, in the order of their last mention. A line that is cut off or in another format is skipped. */
export function recordedCalls(path: string | undefined, thread: unknown): RecordedCall[] {
  const calls = new Map<string, RecordedCall>();
  const note = (id: unknown, part: Partial<RecordedCall>): void => {
    if (typeof id !== "string") return;
    const call = { ...calls.get(id), ...part, id };
    calls.delete(id);
    calls.set(id, call);
  };
  for (const line of path ? tailOf(path).split("\n") : []) {
    // A failed parse is slow, and a file of blank lines would need a million.
    if (!line.includes('"payload"')) continue;
    const payload = objectIn(objectIn(parseJson(line)).payload);
    switch (payload.type) {
      case "function_call":
      case "custom_tool_call":
        note(payload.call_id, { request: payload });
        break;
      case "function_call_output":
      case "custom_tool_call_output":
        note(payload.call_id, { reply: textIn(payload.output) });
        break;
      case "item_completed": {
        const item = objectIn(payload.item);
        // A forked thread starts with a copy of another's history, which is not its own work.
        if ((payload.thread_id ?? thread) === thread) note(item.id, { item });
        else calls.clear();
      }
    }
  }
  return [...calls.values()];
}
