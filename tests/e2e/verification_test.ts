import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { sha256 } from "../../src/platform/digest.ts";
import { launchOf } from "../../src/platform/program.ts";
import { createMission } from "../support/missions.ts";
import {
  assertRefused,
  copyOfPackage,
  isWindows,
  newSite,
  open,
  openWorkspace,
  program,
  scratch,
} from "../support/program.ts";
import { initialize } from "../support/wire.ts";

const DENY = "CATALOG_IDENTITY_OR_ALLOWLIST_DENY";
const start = (launch) => runToEnd(launch, initialize() + "\n");

/** Changes the case of one letter, so that the file still loads. */
function changeOneByte(path, inText) {
  const bytes = Buffer.from(Deno.readFileSync(path));
  bytes[bytes.indexOf(inText)] ^= 0x20;
  Deno.writeFileSync(path, bytes);
}

// Apple's arm64 kernel kills a signed program with a changed byte before it can say anything.
Deno.test("one changed byte in the program stops serve, call and register", {
  ignore: Deno.build.target === "aarch64-apple-darwin",
}, async () => {
  const site = newSite(copyOfPackage());
  const descriptor = await site.register();
  changeOneByte(site.program, "Makes an AI agent");
  const refused = await start(descriptor);
  assertRefused(refused, DENY);
  assert.match(refused.stderr, /expected [0-9a-f]{64}, actual [0-9a-f]{64}/);
  assertRefused(await start(launchOf(site.program, ["--workspace", scratch()])), DENY);
  assertRefused(
    await start(launchOf(site.program, ["call", "missions", "--registration", descriptor.registration])),
    DENY,
  );
  await assert.rejects(site.register(), new RegExp(DENY));
});

Deno.test("one changed byte in the catalog is refused; with no catalog the program is unverified", async () => {
  const site = newSite(copyOfPackage());
  const descriptor = await site.register();
  const [catalog, unregistered] = [
    join(dirname(site.program), "catalog.json"),
    launchOf(site.program, ["--workspace", scratch()]),
  ];
  changeOneByte(catalog, "runtime_version");
  assertRefused(await start(descriptor), DENY);
  assertRefused(await start(unregistered), DENY);
  Deno.removeSync(catalog);
  assertRefused(await start(descriptor), DENY);
  await using session = await open(unregistered);
  const { payload } = (await session.call("vibepackr.setup.status")).product_result;
  assert.deepEqual([payload.setup_state, payload.identity], ["NOT_REGISTERED", "unverified"]);
});

Deno.test("a catalog for another target or other tools is refused, even with its right digest", async () => {
  const site = newSite();
  const catalog = JSON.parse(Deno.readTextFileSync(join(dirname(program()), "catalog.json")));
  const changes = [
    [{ target: "aarch64-pc-windows-msvc", os: "windows", cpu: "aarch64" }, /another target/],
    [{ cpu: "riscv64" }, /another OS or CPU/],
    [{ tools: catalog.tools.slice(1) }, /tool differs.*template/],
  ];
  for (const [change, message] of changes) {
    const [catalog_path, text] = [join(scratch(), "catalog.json"), JSON.stringify({ ...catalog, ...change })];
    Deno.writeTextFileSync(catalog_path, text);
    const error = await site.register({ catalog_path, expected_release_catalog_digest: sha256(text) }).catch((error) =>
      error
    );
    assert.match(error.message, new RegExp(`^${DENY}`));
    assert.match(error.message, message);
  }
});

Deno.test("an edited registration is refused, pinned or not", async () => {
  const descriptor = await newSite().register();
  changeOneByte(descriptor.registration, "integration-lab");
  assertRefused(await start(descriptor), "REGISTRATION_DIGEST_DRIFT");
  assertRefused(
    await start(launchOf(program(), ["call", "missions", "--registration", descriptor.registration])),
    "REGISTRATION_DIGEST_DRIFT",
  );
});

Deno.test("anything private that became group-readable stops the start", { ignore: isWindows }, async () => {
  const site = newSite();
  const descriptor = await site.register();
  await using session = await open(descriptor);
  await createMission(session, "m");
  const exposures = [
    [descriptor.registration, "PRIVATE_FILE_PERMISSIONS_DENY"],
    [join(site.workspace, ".packr", "journal.db"), "PRIVATE_FILE_PERMISSIONS_DENY"],
    [join(site.workspace, ".packr"), "WORKSPACE_PRIVATE_DIRECTORY_DENY"],
    [site.workspace, "WORKSPACE_PRIVATE_DIRECTORY_DENY"],
  ];
  for (const [path, code] of exposures) {
    const { mode } = Deno.statSync(path);
    Deno.chmodSync(path, mode | 0o040);
    assertRefused(await start(descriptor), code);
    Deno.chmodSync(path, mode);
  }
});

Deno.test(
  "a shared project folder works unregistered, with private and ignored state",
  { ignore: isWindows },
  async () => {
    const project = scratch();
    Deno.chmodSync(project, 0o755);
    await using session = await openWorkspace(project);
    await createMission(session, "m");
    const state = join(project, ".packr");
    const names = [...Deno.readDirSync(state)].map(({ name }) => name).sort();
    assert.deepEqual(names, [".gitignore", "has_journal", "journal.db", "journal.db-shm", "journal.db-wal"]);
    for (const name of ["", ...names]) assert.equal(Deno.statSync(join(state, name)).mode & 0o077, 0, name);
  },
);
