// The pages for an administrator: setting up, upgrading, registering by hand, releasing, and SECURITY.md.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { launchOf } from "../../src/platform/program.ts";
import { commandLine } from "../../src/platform/shell.ts";
import { launch, program, scratch } from "../support/program.ts";
import { laterRelease } from "../support/releases.ts";
import { writeFiles } from "../support/simulated_host.ts";
import { assertShown, blocksOf, terminal } from "./examples.ts";

Deno.test("administration.md: an installation is made, checked, upgraded and removed", async () => {
  const { follow, home } = terminal();
  const [install, upgrade, remove] = blocksOf("docs/administration.md", "console");
  await follow(install);
  const later = commandLine(launchOf(laterRelease(), []), "posix");
  const getLater = () => writeFiles(join(home, "../bin"), { "packr-agent-mcp": `#!/bin/sh\nexec ${later} "$@"\n` });
  await follow(upgrade, { "From the newer package": getLater });
  await follow(remove);
});

Deno.test("upgrades.md: a new option makes a new setup", async () => {
  const { follow } = terminal();
  await follow(blocksOf("docs/administration.md", "console")[0]);
  await follow(blocksOf("docs/reference/upgrades.md", "console")[0]);
});

Deno.test("registration.md: the request is registered", async () => {
  const { follow, folder, home } = terminal();
  const packageFolder = dirname(program());
  const [digest] = Deno.readTextFileSync(join(packageFolder, "catalog.sha256")).split(/\s/);
  const request = blocksOf("docs/reference/registration.md", "jsonc")[0]
    .replace("/home/you/package", packageFolder).replaceAll("/home/you", home).replace("<64 hex digits>", digest);
  Deno.writeTextFileSync(join(folder, "request.json"), request);
  await follow(blocksOf("docs/reference/registration.md", "console")[0]);
});

Deno.test("release.md: the portable package is built and verified", async () => {
  const out = scratch();
  // These run in the checkout, with the real home, where Deno keeps the packages.
  const steps = blocksOf("docs/development/release.md", "console")[0].split(/^\$ deno /m).slice(1);
  assert.equal(steps.length, 2);
  for (const step of steps) {
    const [line, ...shown] = step.split("\n");
    const args = line.split(" ").map((word) => word.replace("/srv/project", out));
    const { stdout, stderr, code } = await runToEnd({ command: Deno.execPath(), args }, "", PROJECT_ROOT);
    assert.equal(code, 0, stderr);
    assertShown(stdout.replaceAll(out, "/srv/project"), shown.join("\n"));
  }
});

Deno.test("SECURITY.md: a person's command is denied in a line, and not seen in a script", async () => {
  const cwd = scratch();
  async function denialOf(command) {
    const event = { hook_event_name: "PreToolUse", session_id: "s", cwd, tool_name: "Bash", tool_input: { command } };
    const hook = launch("hook", "--host", "claude-code", "--workspace", cwd);
    const { stdout } = await runToEnd(hook, JSON.stringify({ ...event, tool_use_id: crypto.randomUUID() }));
    return JSON.parse(stdout).hookSpecificOutput?.permissionDecisionReason;
  }
  const line = "packr-agent-mcp mission accept fix-login";
  assertShown(await denialOf(line), blocksOf("SECURITY.md", "text")[0]);
  Deno.writeTextFileSync(join(cwd, "close.sh"), line);
  assert.equal(await denialOf("sh close.sh"), undefined);
});
