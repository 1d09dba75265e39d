// JSON can hold an object that JavaScript cannot turn into a text or a number. No field of an event or of a transcript
// may crash its reader that way.
import assert from "node:assert/strict";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HOOK_HOSTS } from "../../../src/hosts/hosts.ts";
import { scratch } from "../../support/program.ts";
import { captured, HOSTS, situationsOf } from "../captured.ts";

function fieldsIn(entries) {
  const fields = new Set();
  JSON.stringify(entries, (key, value) => {
    if (/^[a-z]\w*$/i.test(key)) fields.add(key);
    return value;
  });
  return fields;
}

for (const host of HOSTS) {
  Deno.test(`${host}: any field may be an object that has no text`, () => {
    const transcript_path = join(scratch(), "transcript.jsonl");
    for (const situation of situationsOf(host)) {
      const entries = captured(host, situation);
      for (const field of fieldsIn(entries)) {
        writeFileSync(transcript_path, "");
        for (const entry of entries) {
          const isEvent = "hook_event_name" in entry;
          const whole = isEvent ? { ...entry, transcript_path } : entry;
          const text = JSON.stringify(whole, (key, value) => key === field ? { toString: 1, valueOf: 1 } : value);
          if (!isEvent) appendFileSync(transcript_path, `${text}\n`);
          else {
            assert.doesNotThrow(() => {
              for (const other of Object.values(HOOK_HOSTS)) other.recognises?.(JSON.parse(text));
              try {
                HOOK_HOSTS[host].read(JSON.parse(text));
              } catch (error) {
                if (!error.code) throw error;
              }
            }, `${field} in ${situation}`);
          }
        }
      }
    }
  });
}
