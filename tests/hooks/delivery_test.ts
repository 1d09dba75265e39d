import { runToEnd } from "../../scripts/driver/command.ts";
import assert from "node:assert/strict";
import { assertRefused, launch, scratch } from "../support/program.ts";
import { assertReplays } from "./replaying.ts";

const SITUATIONS = [
  ["claude-code", "shell-exit-1"],
  ["codex", "transcript-of-code-mode"],
  ["gemini", "node-test-twice-differs-in-timings"],
] as const;

for (const [host, situation] of SITUATIONS) {
  Deno.test(`${host}: events that are delivered twice count once`, () => assertReplays(host, situation, 2));
}

Deno.test("an event that is not JSON is reported as that", async () => {
  for (const input of ["", '{"session_id": "s", "hook_event_name": "Stop"']) {
    const result = await runToEnd(launch("hook", "--host", "codex", "--workspace", scratch()), input);
    assertRefused(result, "INVALID_ARGUMENTS");
    assert.match(result.stderr, /is not JSON/);
  }
});
