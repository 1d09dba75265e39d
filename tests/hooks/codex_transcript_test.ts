import assert from "node:assert/strict";
import { appendFileSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TRANSCRIPT_TAIL_BYTES } from "../../src/hosts/codex/events.ts";
import { scratch } from "../support/program.ts";
import { captured, endedBy, endedIn, inWords } from "./captured.ts";

const entries = captured("codex", "transcript-of-many-endings");
const event = entries.find(({ hook_event_name }) => hook_event_name === "PostToolUse");
const record = JSON.stringify(entries.find(({ payload }) => payload?.item?.id === event.tool_use_id)) + "\n";

const outcomesAt = (transcript_path) => endedBy("codex", { ...event, transcript_path }).map(inWords);

function transcriptOf(text: string): string {
  const path = join(scratch(), "transcript.jsonl");
  writeFileSync(path, text);
  return path;
}

Deno.test("a transcript that is missing, cut off or in another format gives unknown", () => {
  assert.deepEqual(outcomesAt(transcriptOf(`not JSON\nnull\n${record}{"half":`)), ["succeeded 0"]);
  const unreadable = [
    null,
    scratch(),
    join(scratch(), "missing"),
    transcriptOf(""),
    transcriptOf(record.slice(0, -20)),
    transcriptOf(record.replace("item_completed", "item_ended")),
    transcriptOf(record.replace("exit_code", "exit_status")),
    transcriptOf(record.replace('"status":"completed"', '"status":"timed_out"')),
  ];
  for (const path of unreadable) assert.deepEqual(outcomesAt(path), ["unknown"], path);
});

Deno.test("history that a fork copied from another thread is not this agent's work", () => {
  const transcript_path = transcriptOf(entries.map((entry) => JSON.stringify(entry)).join("\n"));
  const stop = { ...event, hook_event_name: "Stop", tool_use_id: undefined, transcript_path };
  assert.notDeepEqual(endedBy("codex", stop), []);
  assert.deepEqual(endedBy("codex", { ...stop, session_id: "the fork" }), []);
});

Deno.test("a call that only the transcript shows is late, and has the tool and input that its event had", () => {
  const late = endedIn("codex", "transcript-of-many-endings").filter(({ late }) => late);
  assert.equal(late.length, 9);
  for (const { id, tool, input } of late) {
    const { tool_name, tool_input } = entries.find(({ tool_use_id }) => tool_use_id === id);
    assert.deepEqual([tool, input], [tool_name, tool_input]);
  }
});

Deno.test(
  "no more is read of a transcript of 256 MiB than of one of 2 MiB",
  { ignore: Deno.build.os !== "linux" },
  () => {
    // The count is this thread's, so tests that run beside it add nothing.
    const bytesRead = () => Number(/^rchar: (\d+)/.exec(readFileSync("/proc/thread-self/io", "utf8"))[1]);
    for (const mebibytes of [2, 256]) {
      const path = transcriptOf("");
      truncateSync(path, mebibytes * 1_048_576);
      appendFileSync(path, "\n" + record);
      const before = bytesRead();
      assert.deepEqual(outcomesAt(path), ["succeeded 0"]);
      const beyondTail = bytesRead() - before - TRANSCRIPT_TAIL_BYTES;
      assert(beyondTail >= 0 && beyondTail < 4096, `${beyondTail} bytes beyond the tail`);
    }
  },
);
