import assert from "node:assert/strict";
import { join } from "node:path";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { CACHED, outcome } from "../support/envelope.ts";
import { assertRefused, cli, cliJson, isWindows, newSite, open } from "../support/program.ts";

const INPUT = "supported-synthetic-request";
const BILLING = join(PROJECT_ROOT, "examples/billing.yaml");

async function billingSite() {
  const site = newSite();
  const out = join(site.folder, "billing.json");
  await cliJson("request", "from-openapi", BILLING, "--id=billing", "--credential=apiKey=env:KEY", "--out", out);
  return { site, out, path: site.addInput(INPUT, Deno.readFileSync(out)) };
}

Deno.test("the adapter alone lists its 13 tools, and takes a description from analysis to a candidate", async () => {
  const { site, out } = await billingSite();
  assertRefused(await cli("request", "from-openapi", BILLING, "--id=b", "--out", out), "OUTPUT_FILE_NOT_FRESH");
  site.addInput("empty", "{}");
  await using session = await open(await site.register({ settings: { tool_groups: ["adapter"] } }));
  assert.deepEqual((await session.client.listTools()).tools.map(({ name }) => name.replace("vibepackr.", "")).sort(), [
    ...["compare", "validate_snapshot"].map((name) => `gape.${name}`),
    ...["health", "status", "work_list", "work_show"].map((name) => `headless.${name}`),
    ...["discover", "normalize", "prepare", "status", "validate"].map((name) => `integration_helper.${name}`),
    "sdk.analyze",
    "setup.status",
  ]);

  const analyze = (ref, input_id) => session.call("vibepackr.sdk.analyze", site.envelope(ref, { input_id }));
  const { payload } = (await analyze("sdk:analysis-001", INPUT)).product_result;
  assert.deepEqual([payload.native_return, payload.readiness], ["Ok", "READY"]);
  assert.deepEqual(
    payload.operations.map((one) => [one.id, one.effect, one.safe_to_retry, one.approval_required]).sort(),
    [["createInvoice", "write", false, true], ["deleteInvoice", "destructive", true, true], [
      "listInvoices",
      "read",
      true,
      false,
    ]],
  );
  assert.equal((await analyze("sdk:analysis-001", INPUT)).reconciliation.state, CACHED);
  const empty = (await analyze("empty", "empty")).product_result;
  assert.deepEqual([empty.reason, empty.payload.native_return], ["INVALID_INPUT", "Err"]);

  const step = async (name) =>
    (await session.call(
      `vibepackr.integration_helper.${name}`,
      site.envelope(crypto.randomUUID(), { input_id: INPUT }),
    ))
      .product_result;
  assert.equal((await step("discover")).payload.operation_count, 3);
  assert.equal((await step("normalize")).payload.canonical.operations.length, 3);
  assert.deepEqual((await step("validate")).payload.findings, []);
  assert.equal((await step("status")).payload.state, "NOT_PREPARED");
  const prepared = (await step("prepare")).payload;
  assert.deepEqual([prepared.state, prepared.tool_count, prepared.execution_authority], ["PREPARED", 3, false]);
  Deno.writeTextFileSync(join(prepared.candidate_path, "REVIEW.md"), "edited");
  const { state, modified_files } = (await step("status")).payload;
  assert.deepEqual([state, modified_files], ["MODIFIED", ["REVIEW.md"]]);
  assert.equal((await step("prepare")).reason, "CANDIDATE_MODIFIED");
});

Deno.test("an input that is unknown, of another format, exposed or edited is refused, and reserves nothing", async () => {
  const { site, path } = await billingSite();
  site.addInput("snapshot", "{}", "GAPE_SNAPSHOT_R1");
  site.addInput("other", "{}");
  await using session = await open(await site.register());
  const analyze = async (ref, input_id) =>
    outcome(await session.send("vibepackr.sdk.analyze", site.envelope(ref, { input_id }))).slice(1);
  assert.deepEqual(await analyze("a", "guessed"), ["INPUT_NOT_REGISTERED", "NOT_RESERVED"]);
  assert.deepEqual(await analyze("a", "constructor"), ["INPUT_NOT_REGISTERED", "NOT_RESERVED"]);
  assert.deepEqual(await analyze("a", "snapshot"), ["INPUT_FORMAT_MISMATCH", "NOT_RESERVED"]);
  if (!isWindows) {
    Deno.chmodSync(path, 0o644);
    assert.deepEqual(await analyze("a", INPUT), ["PRIVATE_FILE_PERMISSIONS_DENY", "NOT_RESERVED"]);
    Deno.chmodSync(path, 0o600);
  }
  assert.equal((await analyze("a", INPUT))[1], "RECORDED");
  assert.equal((await analyze("a", "other"))[0], "OPERATION_IDENTITY_CONFLICT");
  Deno.writeTextFileSync(path, " ", { append: true });
  assert.deepEqual(await analyze("b", INPUT), ["INPUT_DIGEST_DRIFT", "NOT_RESERVED"]);
  assert.equal((await analyze("a", INPUT))[1], CACHED);
});

Deno.test("an import bundles the files beside the description, and warns of a credential that it lacks", async () => {
  const { folder } = newSite();
  const [description, out] = [join(folder, "api.yaml"), join(folder, "api.json")];
  Deno.copyFileSync(BILLING, join(folder, "billing.yaml"));
  const sections = ["paths", "components", "security"].map((key) => `${key}: {$ref: "billing.yaml#/${key}"}`);
  Deno.writeTextFileSync(description, ["openapi: 3.2.0", ...sections].join("\n"));
  const { stdout, stderr } = await cli("request", "from-openapi", description, "--id=api", "--out", out);
  assert.match(stdout, /3 of 3 operations[^]*Other files read: 1/);
  assert.doesNotMatch(stdout, /Error/);
  assert.match(stderr, /No credential for apiKey, so 3 operations are blocked/);
});
