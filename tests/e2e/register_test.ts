import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { writePrivate } from "../../scripts/driver/site.ts";
import { sha256OfFile } from "../../src/platform/digest.ts";
import { createMission } from "../support/missions.ts";
import { assertRefused, cli, isWindows, newSite, open, program, scratch } from "../support/program.ts";

const submit = (site, content) => cli("register", writePrivate(join(site.folder, "request.json"), content));

async function refusedWith(code, site, request) {
  const outcome = await submit(site, JSON.stringify(request));
  assertRefused(outcome, code);
  assert(!existsSync(request.output_directory));
  return outcome.stderr;
}

Deno.test("a registration launches from its descriptor, and registering again keeps the record", async () => {
  const site = newSite();
  site.addInput("billing", "not even JSON");
  const descriptor = await site.register();
  const output = (name) => join(dirname(descriptor.registration), name);
  const receipt = JSON.parse(Deno.readTextFileSync(output("SETUP_RECEIPT.json")));
  assert.deepEqual(
    [receipt.program_sha256, receipt.release_catalog_digest, receipt.registration_sha256, receipt.descriptor_sha256],
    [
      sha256OfFile(program()),
      site.catalogDigest,
      sha256OfFile(descriptor.registration),
      sha256OfFile(output("mcp-server.json")),
    ],
  );
  assert.deepEqual(JSON.parse(Deno.readTextFileSync(output("mcp-server.json"))).env, {});

  // A broken project in the working directory must not matter.
  const cwd = scratch();
  for (const name of ["deno.json", "package.json"]) Deno.writeTextFileSync(join(cwd, name), "{broken");
  await using first = await open({ ...descriptor, cwd });
  const { payload } = (await first.call("vibepackr.setup.status")).product_result;
  assert.deepEqual(
    [payload.setup_state, payload.identity, payload.release_catalog_digest, payload.workspace_id, payload.input_ids],
    ["REGISTERED", "verified", site.catalogDigest, "integration-lab", ["billing"]],
  );
  await createMission(first, "kept");
  await using second = await open(await site.register());
  assert.equal((await second.call("missions")).missions[0].mission_id, "kept");
  await refusedWith("WORKSPACE_ID_MISMATCH", site, site.request({ workspace_id: "other" }));
});

Deno.test("a request saved by PowerShell works like a clean one", async () => {
  const site = newSite();
  const request = site.request({ expected_release_catalog_digest: site.catalogDigest.toUpperCase() });
  const text = `\ufeff// reviewed\n${JSON.stringify(request, null, 2).replace(/\n}$/, ",\n}")}`.replaceAll(
    "\n",
    "\r\n",
  );
  assert.equal((await submit(site, Buffer.from(text, "utf16le"))).code, 0);
  const written = JSON.parse(Deno.readTextFileSync(join(request.output_directory, "registration.json")));
  assert.equal(written.expected_release_catalog_digest, site.catalogDigest);
  assertRefused(await submit(site, text), "OUTPUT_DIRECTORY_NOT_FRESH");
});

Deno.test("every problem is reported at once, by its path", async () => {
  const site = newSite();
  const malformed = await refusedWith(
    "SETUP_REQUEST_INVALID",
    site,
    site.request({ workspace_root: "here", typo: 1, settings: { tool_groups: ["x"] } }),
  );
  for (const path of ["workspace_root", "typo", "settings.tool_groups[0]"]) {
    assert(malformed.includes(`registration.${path}: `), path);
  }
  assert.match((await submit(site, '{\n"a": "C:\\Users"}')).stderr, /line 2.*backslash/);

  Deno.writeTextFileSync(site.addInput("edited", "{}"), "[]");
  site.addInput("large", "{}");
  site.inputs.large.maximum_bytes = 1;
  site.inputs.outside = { ...site.inputs.edited, relative_path: "../request.json" };
  const unfit = await refusedWith("INPUT_DIGEST_DRIFT", site, site.request());
  assert.match(unfit, /inputs.large: INPUT_TOO_LARGE[^]*inputs.outside: INPUT_PATH_DENY/);
  assert(!existsSync(join(site.workspace, ".packr")));
});

Deno.test("shared files and outward links are refused, and never repaired", { ignore: isWindows }, async () => {
  const site = newSite();
  const input = site.addInput("billing", "{}");
  Deno.chmodSync(input, 0o640);
  await refusedWith("PRIVATE_FILE_PERMISSIONS_DENY", site, site.request());
  assert.equal(Deno.statSync(input).mode & 0o777, 0o640);

  Deno.removeSync(input);
  Deno.symlinkSync(writePrivate(join(site.folder, "elsewhere.json"), "{}"), input);
  await refusedWith("INPUT_PATH_DENY", site, site.request());

  Deno.chmodSync(site.workspace, 0o750);
  await refusedWith("WORKSPACE_PRIVATE_DIRECTORY_DENY", site, site.request({ inputs: {} }));
  Deno.chmodSync(join(site.folder, "request.json"), 0o644);
  assertRefused(await cli("register", join(site.folder, "request.json")), "PRIVATE_FILE_PERMISSIONS_DENY");
});
