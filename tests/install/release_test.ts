import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { parseTarGzip } from "nanotar";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { sha256, sha256OfFile } from "../../src/platform/digest.ts";
import { isWindows, scratch } from "../support/program.ts";

async function script(name, args, env = {}) {
  const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", join(PROJECT_ROOT, "scripts", name), ...args],
    env: { NO_COLOR: "1", ...env },
  }).output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

/** A compiler that reports a version and, like one with no network, can compile nothing. */
function offlineCompiler(version) {
  const path = join(scratch(), "deno");
  const text =
    `#!/bin/sh\n[ "$1" = --version ] && echo "deno ${version}" && exit\necho "error: no runtime" >&2; exit 1\n`;
  Deno.writeTextFileSync(path, text, { mode: 0o755 });
  return { DENO_COMPILER: path };
}

Deno.test(
  "with no base runtimes, the portable package is still released and the rest are named",
  { ignore: isWindows },
  async () => {
    const out = scratch();
    const { code, stderr } = await script("release.ts", ["--out", out], offlineCompiler("2.9.6"));
    assert.deepEqual([code, stderr.match(/^FAILED \S+: error: no runtime/gm).length], [1, 6]);
    assert.match(stderr, /offline site[^]*denort-<target>\.zip/);

    const { targets: { portable, ...others } } = JSON.parse(Deno.readTextFileSync(join(out, "RELEASE.json")));
    assert.deepEqual([others, portable.archive_sha256], [{}, sha256OfFile(join(out, portable.archive))]);
    const files = new Map(
      (await parseTarGzip(Deno.readFileSync(join(out, portable.archive)))).map((
        file,
      ) => [file.name.replace(/^.*?\//, ""), file]),
    );
    assert.equal(files.get("catalog.sha256").text, `${portable.catalog_sha256}  catalog.json\n`);
    const sums = [...files].filter(([name]) => name !== "SHA256SUMS").map(([name, { data }]) =>
      `${sha256(data)}  ${name}\n`
    );
    assert.equal(files.get("SHA256SUMS").text, sums.join(""));
  },
);

Deno.test("an old compiler is refused without --test-build", { ignore: isWindows }, async () => {
  const out = join(scratch(), "dist");
  const { code, stderr } = await script("release.ts", ["--out", out], offlineCompiler("2.7.11"));
  assert(code === 1 && stderr.includes("--test-build") && !existsSync(out));
});

Deno.test("a program changed between the stages, as signing changes it, gets a catalog that matches; a later change is found", async () => {
  const out = scratch();
  const [program, catalog] = ["packr-agent-mcp.js", "catalog.json"].map((name) => join(out, "portable", name));
  await script("release.ts", ["--out", out, "--target", "portable", "--stage", "compile"]);
  assert(!existsSync(catalog));
  Deno.writeTextFileSync(program, "// signed\n", { append: true });
  assert.equal((await script("release.ts", ["--out", out, "--stage", "package"])).code, 0);
  assert.equal(JSON.parse(Deno.readTextFileSync(catalog)).executable.sha256, sha256OfFile(program));

  assert.equal((await script("release_verify.ts", [out])).stdout, "intact portable\n");
  for (
    const path of [
      program,
      join(out, JSON.parse(Deno.readTextFileSync(join(out, "RELEASE.json"))).targets.portable.bundle),
    ]
  ) {
    const intact = Deno.readFileSync(path);
    Deno.writeTextFileSync(path, " ", { append: true });
    const { code, stderr } = await script("release_verify.ts", [out]);
    assert(code === 1 && stderr.includes(basename(path)), stderr);
    Deno.writeFileSync(path, intact);
  }
});

Deno.test("the demo tells its story in a screenful", async () => {
  const { code, stdout, stderr } = await script("demo.ts", []);
  assert.equal(code, 0, stderr);
  assert.match(
    stdout,
    /interrupted[^]*verified by person[^]*reconcile[^]*AGENT_PAUSED[^]*verified by agent[^]*CATALOG_IDENTITY_OR_ALLOWLIST_DENY/,
  );
  assert.match(stdout.split("Tasks:")[0], /All tests pass.*sent back[^]*CHECKS_NOT_PASSED[^]*verified by checks/);
  assert(stdout.split("\n").length <= 36);
});
