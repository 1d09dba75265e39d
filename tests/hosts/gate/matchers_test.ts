import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { fileURLToPath } from "node:url";
import { join } from "node:path";
import { writeFiles } from "../../support/simulated_host.ts";
import { type HostName, inEachHost } from "../rig/host.ts";
import { Installation } from "../rig/installation.ts";

const SERVER_FILE = fileURLToPath(new URL("../rig/billing_server.mjs", import.meta.url));
const RULES = { once: { deploy: { command: "./deploy.sh" }, invoice: { tool: "billing/send_invoice" } } };

/** A picture is the one thing that every host reads with a tool of its own. */
const ONE_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** The tools for which a process starts. In Claude Code and Codex the server takes the events after them. */
const STARTED: Partial<Record<HostName, { before: string[]; after: string[] }>> = {
  "claude-code": {
    before: ["mcp__plugin_packr_packr__identity", "Bash", "mcp__billing__send_invoice"],
    after: [],
  },
  codex: {
    before: ["mcp__packr__identity", "Bash", "mcp__billing__send_invoice"],
    after: [],
  },
  copilot: {
    before: ["packr-identity", "Bash", "billing-send_invoice"],
    after: ["Read", "Write", "packr-identity", "Bash", "billing-send_invoice"],
  },
  gemini: {
    before: ["mcp_packr_identity", "run_shell_command", "mcp_billing_send_invoice"],
    after: ["read_file", "write_file", "mcp_packr_identity", "run_shell_command", "mcp_billing_send_invoice"],
  },
  qwen: {
    before: ["mcp__packr__identity", "run_shell_command", "mcp__billing__send_invoice"],
    after: ["read_file", "write_file", "run_shell_command", "mcp__billing__send_invoice"],
  },
};

inEachHost("no hook starts before a read or an edit, and a guarded command and tool are still denied", async (host) => {
  writeFiles(host.project, { "packr.jsonc": RULES, "deploy.sh": "#!/bin/sh\necho It went through\n" });
  Deno.writeFileSync(join(host.project, "logo.png"), Buffer.from(ONE_PIXEL, "base64"));
  await host.addServer("billing", { command: "node", args: [SERVER_FILE, host.project] });
  const packr = await Installation.watched(host, "--profile", "full");

  const identity = { mcp: "identity" };
  const guarded = [{ shell: "./deploy.sh" }, { server: "billing", mcp: "send_invoice", args: { amount: 120 } }];
  const unguarded = [{ read: "logo.png" }, { write: "notes.txt", content: "a note\n" }];
  const turn = await host.run([...unguarded, identity, ...guarded, ...guarded]);

  const toolsAt = (event: RegExp) => {
    const hooks = packr.startedHooks().filter(({ hook_event_name }) => event.test(hook_event_name));
    return [...new Set(hooks.map(({ tool_name }) => tool_name))];
  };
  const started = {
    before: toolsAt(/^(PreToolUse|BeforeTool)$/),
    after: toolsAt(/^(PostToolUse|PostToolUseFailure|AfterTool)$/),
  };
  assert.deepEqual(started, STARTED[host.name]);
  for (const [first = "", second = ""] of guarded.map(turn.resultsOf)) {
    assert.match(first, /It went through/);
    assert.match(second, /OPERATION_ALREADY_RAN/);
  }
  assert(turn.resultOf(identity).includes((await packr.onlyAgent()).uuid), turn.resultOf(identity));
}, Object.keys(STARTED));
