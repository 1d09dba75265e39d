// A runner's summary is at the end of its output, so we have to know what each host leaves of a long one.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { read as readClaudeCode } from "../../src/hosts/claude_code/events.ts";
import { read as readCodex } from "../../src/hosts/codex/events.ts";
import { read as readGemini } from "../../src/hosts/gemini/events.ts";
import { parseLargeEvent } from "../../src/hosts/large_events.ts";
import { posixWord } from "../../src/platform/shell.ts";
import { inEachHost } from "./rig/host.ts";

/** Lines of ten bytes, and the exit code. */
const COMMANDS = [[100, 0], [20_000, 0], [20_000, 1], [300_000, 0]];

inEachHost("a long output keeps its end, or is known to have lost it", async (host) => {
  const { path, events, read, kept } = {
    "claude-code": {
      path: join(host.project, ".claude", "settings.json"),
      events: ["PostToolUse", "PostToolUseFailure"],
      read: readClaudeCode,
      kept: [undefined, undefined, "start", "ends"],
    },
    codex: {
      path: join(host.home, ".codex", "hooks.json"),
      events: ["PostToolUse"],
      read: readCodex,
      kept: [undefined, "ends", "ends", "ends"],
    },
    gemini: {
      path: join(host.project, ".gemini", "settings.json"),
      events: ["AfterTool"],
      read: readGemini,
      kept: [undefined, undefined, undefined, "ends"],
    },
  }[host.name];
  const log = join(host.home, "events.jsonl");
  const hooks = [{ hooks: [{ type: "command", command: `{ cat; echo; } >> ${posixWord(log)}` }] }];
  mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, JSON.stringify({ hooks: Object.fromEntries(events.map((event) => [event, hooks])) }));

  await host.run(COMMANDS.map(([lines, code]) => ({ shell: `seq -f L%08g ${lines}; echo END; exit ${code}` })));
  const endings = Deno.readTextFileSync(log).split("\n").filter(Boolean)
    .map((line) => read(parseLargeEvent(new TextEncoder().encode(line))).ended.at(-1));
  assert.deepEqual(endings.map(({ outputKept }) => outputKept), kept);
  for (const { output, outputKept } of endings) assert.equal(output.trimEnd().endsWith("END"), outputKept !== "start");
}, ["claude-code", "codex", "codex-scripts", "gemini"]);
