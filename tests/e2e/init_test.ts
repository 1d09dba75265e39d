import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { runToEnd } from "../../scripts/driver/command.ts";
import { completeMission } from "../../scripts/driver/missions.ts";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { filesBelow } from "../../src/platform/files.ts";
import { launchOf } from "../../src/platform/program.ts";
import { LISTED_TOOLS } from "../../src/tools/listed_tools.ts";
import { CACHED } from "../support/envelope.ts";
import { settingsFile } from "../support/governance.ts";
import { assertRefused, cli, cliJson, copyOfPackage, isWindows, open, paste, scratch } from "../support/program.ts";
import { laterRelease } from "../support/releases.ts";

const readJson = (path) => JSON.parse(Deno.readTextFileSync(path));

async function analyze(session, operation_ref, addedByHost = {}) {
  const { release_catalog_digest, workspace_id } =
    (await session.call("vibepackr.setup.status")).product_result.payload;
  const envelope = {
    schema_version: "packr.agent-mcp.call.v1",
    expected_release_catalog_digest: release_catalog_digest,
    workspace_id,
    ...addedByHost,
  };
  return await session.call("vibepackr.sdk.analyze", { ...envelope, operation_ref, request: { input_id: "billing" } });
}

Deno.test("an upgrade beside a running server keeps every record, and old references replay", async () => {
  const [home, request] = [join(scratch(), "site"), join(scratch(), "billing.json")];
  await cliJson(
    "request",
    "from-openapi",
    join(PROJECT_ROOT, "examples/billing.yaml"),
    "--id=billing",
    "--out",
    request,
  );
  const first = await cliJson(
    "init",
    home,
    "--input",
    `billing=${request}`,
    "--settings",
    settingsFile({ policy: { preset: "strict" } }),
  );
  Deno.removeSync(request);
  assertRefused(await cli("status", "--workspace", home), "WORKSPACE_NOT_FOUND");
  await using old = await open(readJson(first.descriptor_path));
  await completeMission(old, "before");
  const { product_result } = await analyze(old, "analysis");

  const later = laterRelease();
  const { stdout, stderr } = await runToEnd(
    launchOf(later, ["init", home, "--from", first.registration_path, "--json"]),
  );
  assert(stdout, stderr);
  const second = JSON.parse(stdout);
  Deno.removeSync(dirname(later), { recursive: true });
  assert.match(second.program_path, /releases.99\.0\.0/);
  assert(Deno.statSync(second.backup_path).size > 0);
  assert.deepEqual(readJson(second.registration_path).settings, { policy: { preset: "strict" } });

  await using upgraded = await open(readJson(second.descriptor_path));
  await completeMission(old, "during");
  const replayed = await analyze(upgraded, "analysis", { wait_for_previous: true });
  assert.deepEqual([replayed.reconciliation.state, replayed.product_result], [CACHED, product_result]);
  assert.deepEqual((await upgraded.call("missions")).missions.map(({ decision }) => decision), [
    "complete",
    "complete",
  ]);
});

Deno.test("init refuses a damaged package and a shared folder", async () => {
  const program = copyOfPackage();
  Deno.writeTextFileSync(join(dirname(program), "call.schema.json"), "{}");
  assertRefused(await runToEnd(launchOf(program, ["init", scratch()])), "CATALOG_IDENTITY_OR_ALLOWLIST_DENY");
  if (isWindows) return;
  const shared = scratch();
  Deno.chmodSync(shared, 0o755);
  assertRefused(await cli("init", shared), "WORKSPACE_PRIVATE_DIRECTORY_DENY");
  assert.deepEqual(filesBelow(shared), []);
});

Deno.test("doctor passes a sound setup, through a link too, and names every fault of a broken one", async () => {
  const [real, input] = [scratch(), settingsFile({})];
  const parent = isWindows ? real : join(scratch(), "link");
  if (!isWindows) Deno.symlinkSync(real, parent);
  const { registration_path, descriptor_path, workspace_root, warnings } = await cliJson(
    "init",
    join(parent, "site"),
    "--input",
    `a=${input}`,
  );
  assert.match(warnings.at(-1), /neither an integration request nor a snapshot/);
  const where = ["--registration", join(parent, "site/setup-1/registration.json")];
  assert.match(
    (await cliJson("doctor", ...where)).checks.at(-1).detail,
    new RegExp(` ${LISTED_TOOLS.length} tools listed`),
  );

  const damaged = [
    descriptor_path,
    ...[readJson(registration_path).inputs.a.relative_path, ".packr/journal.db"].map((name) =>
      join(workspace_root, name)
    ),
  ];
  for (const path of damaged) Deno.writeTextFileSync(path, "damaged".repeat(100));
  const { code, stderr } = await cli("doctor", ...where);
  assert.deepEqual([code, stderr.match(/^[A-Z_]+(?=:)/gm)], [1, [
    "REGISTRATION_DIGEST_DRIFT",
    "INPUT_DIGEST_DRIFT",
    "STORE_DAMAGED",
  ]]);
});

Deno.test("each host's entry starts a server that it can use, and its hook runs", async () => {
  const { registration_path } = await cliJson("init", join(scratch(), "it's a site"));
  const dotted = {
    "claude-code": true,
    "claude-desktop": false,
    codex: true,
    cursor: false,
    gemini: true,
    vscode: false,
  };
  for (const [host, hasDots] of Object.entries(dotted)) {
    const { files } = await cliJson("host-config", host, "--registration", registration_path);
    const config = Object.assign(
      {},
      ...files.map(({ path, content }) => path.endsWith(".toml") ? parseToml(content) : JSON.parse(content)),
    );
    await using session = await open((config.mcpServers ?? config.mcp_servers ?? config.servers).packr);
    assert.equal((await session.client.listTools()).tools.some(({ name }) => name.includes(".")), hasDots, host);
    assert.equal("hooks" in config, hasDots, host);
    if (!config.hooks || isWindows) continue;
    const event = JSON.stringify({ hook_event_name: "SessionStart", session_id: host });
    assert.match(
      await paste(`echo '${event}' | ${config.hooks.SessionStart[0].hooks[0].command}`),
      /packr: no work is in hand/,
    );
  }
});
