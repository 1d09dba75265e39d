import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { writePrivate } from "../../scripts/driver/site.ts";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { assertRefused, cli, cliJson, isWindows, launch, newSite, open, scratch } from "../support/program.ts";

Deno.test("snapshots are repeatable, validate within scope, drift and compare", async () => {
  const [root, outside, site] = [scratch(), scratch(), newSite()];
  cpSync(join(PROJECT_ROOT, "examples/shop"), root, { recursive: true });
  Deno.writeTextFileSync(join(outside, "package.json"), "{}");
  if (!isWindows) {
    Deno.symlinkSync(".", join(root, "loop"));
    Deno.symlinkSync(outside, join(root, "out"));
    new Deno.Command("mkfifo", { args: [join(root, "go.mod")] }).outputSync();
  }
  const take = async (id, tree = root) => {
    const result = await cliJson("gape", "snapshot", tree, "--out", join(root, `${id}.json`));
    site.addInput(id, Deno.readFileSync(result.path), "GAPE_SNAPSHOT_R1");
    return result;
  };
  const first = await take("before");
  assert.equal(first.counts.components, 7);
  assert.deepEqual(first.warnings.map(({ code }) => code), isWindows ? [] : ["LINK_LEAVES_ROOT"]);
  assert.equal((await take("again")).sha256, first.sha256);
  assertRefused(await cli("gape", "snapshot", root, "--out", first.path), "OUTPUT_FILE_NOT_FRESH");
  Deno.writeTextFileSync(join(root, "compose.yaml"), "    depends_on: [web]\n", { append: true });
  await take("after");
  await take("outside", outside);
  site.addInput("empty", "{}", "GAPE_SNAPSHOT_R1");
  site.addInput("edited", Deno.readTextFileSync(first.path).replace("react", "other"), "GAPE_SNAPSHOT_R1");

  await using session = await open(await site.register({ approved_gape_repositories: [root] }));
  const call = async (tool, request) =>
    (await session.send(`vibepackr.gape.${tool}`, site.envelope(crypto.randomUUID(), request))).body.product_result;
  const validate = (input_id) => call("validate_snapshot", { input_id });
  assert.equal((await validate("after")).payload.current, true);
  const { current, drift } = (await validate("before")).payload;
  assert.deepEqual([current, drift.edges.added], [false, [{ from: "#db", to: "#web", kinds: ["depends_on"] }]]);
  assert.equal((await validate("outside")).reason, "SOURCE_SCOPE_NOT_APPROVED");
  assert.equal((await validate("empty")).reason, "INVALID_INPUT");
  assert.equal((await validate("edited")).reason, "INVALID_INPUT");
  const { payload } = await call("compare", { before_input_id: "before", after_input_id: "after" });
  assert.deepEqual(payload.new_cycles, [["#db", "#orders", "#web"]]);
  assert.deepEqual([payload.files.changed, drift.files.changed], [["compose.yaml"], ["compose.yaml"]]);
  const local = await cliJson("gape", "compare", first.path, join(root, "after.json"));
  assert.deepEqual({ ...local, native_return: "Ok" }, payload);
});

Deno.test("the manual shows what snapshot and compare print", async () => {
  const page = Deno.readTextFileSync(join(PROJECT_ROOT, "docs/reference/snapshots.md"));
  const [summary, comparison] = page.matchAll(/```text\n(.*?)```/gs).map(([, text]) => text);
  const root = scratch();
  const [before, after] = [join(root, "before.json"), join(root, "after.json")];
  cpSync(join(PROJECT_ROOT, "examples/shop"), root, { recursive: true });
  const { stdout } = await cli("gape", "snapshot", root, "--out", before);
  assert.equal(stdout.replace(/^wrote .*\nsha256 .*\n/, ""), summary);
  Deno.writeTextFileSync(join(root, "compose.yaml"), "    depends_on: [web]\n", { append: true });
  assert.match((await cli("gape", "snapshot", root, "--out", after)).stdout, /^Cycles.*\n {2}#db, #orders, #web$/m);
  assert.equal((await cli("gape", "compare", before, after)).stdout, comparison);
  const refused = await cli("gape", "compare", before, join(root, "web/package.json"));
  assertRefused(refused, "INVALID_INPUT");
  assert.match(refused.stderr, /package\.json is not a snapshot/);
});

Deno.test(
  "a file or folder that cannot be read is a warning, and the rest is recorded",
  { ignore: isWindows },
  async () => {
    const root = scratch();
    for (const name of ["package.json", "notes.txt", "closed/package.json", "open/package.json"]) {
      writePrivate(join(root, name), "{}");
    }
    const locked = ["package.json", "notes.txt", "closed"].map((name) => join(root, name));
    for (const path of locked) Deno.chmodSync(path, 0);
    const { command, args } = launch("gape", "snapshot", root, "--out", join(scratch(), "out.json"), "--json");
    // Root reads anything, until it gives up that power.
    const { code, stdout, stderr } = await runToEnd(
      Deno.uid() === 0
        ? { command: "setpriv", args: ["--bounding-set=-dac_override,-dac_read_search", command, ...args] }
        : { command, args },
    );
    for (const path of locked) Deno.chmodSync(path, 0o700);
    assert.equal(code, 0, stderr);
    const { warnings, counts } = JSON.parse(stdout);
    assert.deepEqual(warnings.map(({ code, path }) => `${code} ${path}`), [
      "UNREADABLE closed/",
      "UNREADABLE notes.txt",
      "MANIFEST_UNPARSABLE package.json",
      "UNREADABLE package.json",
    ]);
    assert.equal(counts.components, 2);
  },
);

Deno.test("a summary says what to do about a warning, and a file's name cannot forge a line", async () => {
  const root = scratch();
  const folder = isWindows ? "odd" : "odd\nwarnings 0\x1b[2J";
  writePrivate(join(root, folder, "package.json"), "{");
  const { stdout } = await cli("gape", "snapshot", root, "--out", join(root, "out.json"));
  assert.match(stdout, /^Warning MANIFEST_UNPARSABLE\n {2}odd.*package\.json .*\n {2}Next: .*Correct the file/m);
  assert.deepEqual(stdout.match(/^warnings.*/gm), ["warnings      1"]);
  assert(!stdout.includes("\x1b"));
});
