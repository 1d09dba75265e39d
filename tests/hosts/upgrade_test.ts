import assert from "node:assert/strict";
import { program } from "../support/program.ts";
import { buildReleased } from "../upgrade/released.ts";
import { inEachHost } from "./rig/host.ts";
import { Installation } from "./rig/installation.ts";

const released = await buildReleased("f8d79cc");

inEachHost("the last release's plugin runs this release after one command, with no reinstall", async (host) => {
  const packr = await Installation.ofRelease(host, released.program);
  await host.run([{ shell: "echo one" }]);

  const digest = await packr.upgradeTo(program());
  const status = { mcp: "vibepackr.setup.status" };
  // Only this release's hooks know that this command is a person's.
  const removal = { shell: "packr-agent-mcp uninstall nowhere" };
  const turn = await host.run([status, removal, { shell: "echo two" }]);
  assert(turn.resultOf(status).includes(digest), turn.resultOf(status));
  assert.match(turn.resultOf(removal), /OPERATOR_APPROVAL_REQUIRED/);
  assert.deepEqual((await packr.agents()).map(({ calls }) => calls.length > 0), [true, true]);
  assert((await packr.json("journal", "verify")).ok);
}, released ? ["claude-code", "codex", "gemini"] : []);
