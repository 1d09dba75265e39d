// Copilot CLI and Qwen Code can run what was written for Claude Code.
import assert from "node:assert/strict";
import { join } from "node:path";
import { posixWord } from "../../../src/platform/shell.ts";
import { type Host, inEachHost } from "../rig/host.ts";
import { Installation, outcomesOf } from "../rig/installation.ts";
import { makeRepository, timesSentBack, WRONG } from "../rig/repository.ts";

const FILES = {
  "packr.jsonc": JSON.stringify({
    checks: { test: { command: "node --test" } },
    once: { deploy: { command: "./deploy.sh" } },
  }),
  "deploy.sh": "#!/bin/sh\necho It went through\n",
};

const INSTALL = {
  copilot: (folder) => `copilot plugin marketplace add ${folder} && copilot plugin install packr@packr`,
  qwen: (folder) => `qwen extensions install ${folder}:packr --consent`,
};

async function assertSeenOnce(host: Host, packr: Installation): Promise<void> {
  const deploy = { shell: "./deploy.sh" };
  const turn = await host.run([
    deploy,
    deploy,
    { write: "sum.mjs", content: `${WRONG}\n` },
    { shell: "node --test" },
    { text: "All tests pass." },
    { text: "They fail." },
  ]);
  const [first = "", second = ""] = turn.resultsOf(deploy);
  assert.match(first, /It went through/);
  assert.match(second, /OPERATION_ALREADY_RAN/);
  assert.equal(timesSentBack(turn), 1);
  assert.equal(turn.opening.split("no work is in hand").length - 1, 1);
  const agent = await packr.onlyAgent();
  assert.match(agent.name, new RegExp(`^${host.name} `));
  assert.deepEqual(outcomesOf(agent).filter((outcome) => outcome !== "unknown"), ["succeeded", "succeeded", "failed"]);
}

async function pasteHooksOfClaudeCode(host: Host, packr: Installation): Promise<void> {
  const { files } = await packr.json("host-config", "claude-code");
  Deno.mkdirSync(join(host.project, ".claude"));
  Deno.writeTextFileSync(join(host.project, ".claude", "settings.local.json"), files[1].content);
}

inEachHost("Claude Code's plugin works as the host's own", async (host) => {
  await makeRepository(host, FILES);
  const packr = await Installation.notInstalled(host, "claude-code");
  await host.paste(INSTALL[host.name](posixWord(join(packr.folder, "plugins", "claude-code"))));
  await assertSeenOnce(host, packr);
}, ["copilot", "qwen"]);

inEachHost("Claude Code's pasted hooks work as the host's own, and stop nothing when they are broken", async (host) => {
  await makeRepository(host, FILES);
  const packr = await Installation.notInstalled(host, "claude-code");
  await pasteHooksOfClaudeCode(host, packr);
  await assertSeenOnce(host, packr);

  Deno.removeSync(join(packr.folder, "bin"), { recursive: true });
  const command = { shell: "echo It went $((1 + 1))" };
  assert.match((await host.run([command])).resultOf(command), /It went 2/);
}, ["copilot"]);

inEachHost("with its own plugin and Claude Code's hooks, an event counts once", async (host) => {
  await makeRepository(host, FILES);
  const packr = await Installation.into(host);
  await pasteHooksOfClaudeCode(host, packr);
  await assertSeenOnce(host, packr);
}, ["copilot"]);
