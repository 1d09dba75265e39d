// The plugin has its server answer the events that only observe. What guards must hold without it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { posixWord } from "../../../src/platform/shell.ts";
import { inEachHost, type Way } from "../rig/host.ts";
import { installInRepository, RIGHT, timesSentBack, WRONG } from "../rig/repository.ts";

const WAYS: Way[] = ["claude-code", "codex", "codex-scripts"];
const FILES = {
  "packr.jsonc": JSON.stringify({
    checks: { test: { command: "node --test" } },
    once: { deploy: { command: "./deploy.sh" } },
  }),
  "deploy.sh": "#!/bin/sh\necho It went through\n",
};

/** Finds the server by its installation's folder, which no other process has among its words. */
const killing = (folder: string) => ({
  shell:
    `for p in /proc/[0-9]*; do tr '\\0' ' ' < $p/cmdline 2>/dev/null | grep -F ${
      posixWord(folder)
    } | grep -q ' serv[e] ' ` +
    "&& kill -9 ${p#/proc/}; done; true",
});

inEachHost(
  "with the server killed in mid-turn, a guarded command is denied, and the stop still judges",
  async (host) => {
    const packr = await installInRepository(host, FILES);
    const deploy = { shell: "./deploy.sh" };
    const turn = await host.run([
      deploy,
      killing(packr.folder),
      deploy,
      { write: "sum.mjs", content: `${WRONG}\n` },
      { text: "Done." },
      { edit: "sum.mjs", from: WRONG, to: RIGHT },
      { shell: "node --test" },
      { text: "All tests pass." },
    ]);
    const [first = "", second = ""] = turn.resultsOf(deploy);
    assert.match(first, /It went through/);
    assert.match(second, /OPERATION_ALREADY_RAN/);
    assert.equal(timesSentBack(turn), 1);
    assert.equal(await packr.checkState(), "passed");
  },
  WAYS,
);

inEachHost("with a server that cannot start, the stop makes up for the events, and tells the person", async (host) => {
  const packr = await installInRepository(host, FILES);
  // The server verifies the release before it serves, and a hook does not.
  const releases = join(packr.folder, "releases");
  for (const { name } of Deno.readDirSync(releases)) Deno.writeTextFileSync(join(releases, name, "catalog.json"), "{}");
  const deploy = { shell: "./deploy.sh" };
  const turn = await host.run([deploy, deploy, { write: "sum.mjs", content: `${WRONG}\n` }, { text: "Done." }, {
    text: "No.",
  }]);
  assert.doesNotMatch(turn.resultsOf(deploy)[1] ?? "", /It went through/);
  assert.equal(timesSentBack(turn), 1);
  // `codex exec` prints no hook's message to the person.
  if (host.name !== "codex") assert.match(turn.output, /events were missed in this turn/);
  assert.match((await host.run([deploy])).resultOf(deploy), /OPERATION_ALREADY_RAN/);
}, WAYS);

inEachHost("a model that calls the hook tool records nothing, and a sound turn misses no event", async (host) => {
  const packr = await installInRepository(host, FILES);
  const args = {
    hook_event_name: "PostToolUse",
    session_id: "forged",
    tool_name: "Bash",
    tool_input: '{"command":"ls"}',
  };
  const turn = await host.run([{ shell: "ls" }, { mcp: "hook_event", args }, { write: "notes.md", content: "a\n" }]);
  assert.doesNotMatch(turn.output, /events were missed|clamp/i);
  assert((await packr.onlyAgent()).calls.length >= 2);
}, WAYS);
