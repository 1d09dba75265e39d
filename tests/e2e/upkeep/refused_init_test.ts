import assert from "node:assert/strict";
import { join } from "node:path";
import { runToEnd } from "../../../scripts/driver/command.ts";
import { launchOf } from "../../../src/platform/program.ts";
import { settingsFile } from "../../support/governance.ts";
import { assertRefused, cli, cliJson, isWindows, launch, program, scratch } from "../../support/program.ts";
import { laterRelease, treeOf } from "../../support/releases.ts";

async function assertLeavesAsItWas(folder, code, args, path = program()) {
  const before = treeOf(folder);
  assertRefused(await runToEnd(launchOf(path, ["init", ...args])), code);
  assert.deepEqual(treeOf(folder), before);
}

Deno.test("a first init that is refused, at any step, leaves only what was there", async () => {
  const input = ["--input", `a=${settingsFile({})}`];
  const inNewFolder = (code, ...args) => {
    const parent = scratch();
    return assertLeavesAsItWas(parent, code, [join(parent, "new", "site"), ...input, ...args]);
  };
  const withObstacle = (name) => {
    const home = scratch();
    Deno.writeTextFileSync(join(home, name), "the person's own");
    return assertLeavesAsItWas(home, "FILE_UNAVAILABLE", [home, "--workspace-id=a", "--host=codex", ...input]);
  };
  await Promise.all([
    inNewFolder("FILE_UNAVAILABLE", "--input", "b=absent.json"),
    inNewFolder("SETUP_REQUEST_INVALID", "--workspace-id", "x".repeat(500)),
    inNewFolder("SETUP_REQUEST_INVALID", "--repository", join(scratch(), "absent")),
    ...["releases", "plugins", "bin"].map(withObstacle),
  ]);
});

Deno.test("a refused init keeps the workspace that it was given", { ignore: isWindows }, async () => {
  const parent = scratch();
  const { workspace_root } = await cliJson("init", join(parent, "first"));
  const args = [join(parent, "second"), "--input", `a=${settingsFile({})}`, "--workspace"];
  await assertLeavesAsItWas(parent, "WORKSPACE_ID_MISMATCH", [...args, workspace_root]);
  Deno.symlinkSync(join(parent, "nowhere"), join(parent, "link"));
  await assertLeavesAsItWas(parent, "WORKSPACE_PRIVATE_DIRECTORY_DENY", [...args, join(parent, "link")]);
});

Deno.test("an upgrade that is refused at its last step puts the plugins back", { ignore: isWindows }, async () => {
  const home = join(scratch(), "site");
  const { registration_path } = await cliJson("init", home, "--host", "codex");
  await cli("call", "onboard", "--installation", home);
  Deno.removeSync(join(home, "bin"), { recursive: true });
  Deno.writeTextFileSync(join(home, "bin"), "in the way");
  const args = [home, "--from", registration_path, "--enforce"];
  await assertLeavesAsItWas(home, "FILE_UNAVAILABLE", args, laterRelease());
  await assertLeavesAsItWas(home, "FILE_UNAVAILABLE", [home, "--host", "gemini"]);
});

Deno.test("of several inits at once, one makes the setup and the others find it made", async () => {
  const home = join(scratch(), "site");
  const results = await Promise.all([1, 2, 3].map(() => runToEnd(launch("init", home))));
  assert.deepEqual(results.map(({ stdout }) => stdout.split(" ")[0]).sort(), ["Already", "Already", "Registered"]);
  const { code, stderr } = await cli("doctor", "--installation", home);
  assert.equal(code, 0, stderr);
});
