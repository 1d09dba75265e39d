// These need tmux.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type HostName, inEachHost } from "./rig/host.ts";
import { Installation } from "./rig/installation.ts";
import { Terminal } from "./rig/terminal.ts";

const RULES = { once: { deploy: { command: "./deploy.sh" } } };
const DEPLOY_SCRIPT = "#!/bin/sh\necho run >> deploy.runs\nwhile [ -e hold ]; do sleep 0.1; done\n";

const QUESTION: Partial<Record<HostName, RegExp>> = {
  "claude-code": /Do you want to proceed\?/,
  codex: /Would you like to run the following command\?/,
  gemini: /Allow execution of/,
};

const LEAVING_SANDBOX = { sandbox_permissions: "require_escalated", justification: "Deploy?", yield_time_ms: 30_000 };

inEachHost("a person's no frees a guarded command, and an interruption of it does not", async (host) => {
  const [runs, hold] = [join(host.project, "deploy.runs"), join(host.project, "hold")];
  Deno.writeTextFileSync(join(host.project, "packr.jsonc"), JSON.stringify(RULES));
  Deno.writeTextFileSync(join(host.project, "deploy.sh"), DEPLOY_SCRIPT, { mode: 0o755 });
  Deno.writeTextFileSync(hold, "");
  await Installation.into(host);

  const deploy = () => ({ shell: "./deploy.sh", args: host.name === "codex" ? LEAVING_SANDBOX : {} });
  const last = deploy();
  const commented = host.name === "claude-code" ? [deploy()] : [];
  await using terminal = await Terminal.open(host, [deploy(), ...commented, deploy(), last, { text: "All played." }]);
  try {
    if (host.way === "codex") {
      await terminal.until(/Use existing model/);
      await terminal.press("2");
    }
    await terminal.until(QUESTION[host.name]);
    await terminal.press("Escape", "Go on", "Enter");
    if (commented.length > 0) {
      await terminal.until(QUESTION[host.name]);
      await terminal.press("Up", "Tab", "Not yet", "Enter");
    }
    await terminal.until(QUESTION[host.name]);
    assert(!existsSync(runs));

    await terminal.press("1");
    await terminal.until(() => existsSync(runs));
    await terminal.press("Escape", "Go on", "Enter");
    await terminal.until(/All played/);
    assert.match(terminal.model.resultsOf(last)[0] ?? "", /RECONCILIATION_REQUIRED_NO_REINVOKE/);
    assert.equal(Deno.readTextFileSync(runs), "run\n");
  } finally {
    Deno.removeSync(hold);
  }
}, ["claude-code", "codex", "codex-scripts", "gemini"]);
