// Real Git is the oracle: what we take to be staged must be what it checks out.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import * as fc from "fast-check";
import { GitComparison } from "../../src/adapters/tree/git_differences.ts";
import { entriesOfCommit, headOf } from "../../src/adapters/tree/git_head.ts";
import { GitObjects } from "../../src/adapters/tree/git_objects.ts";
import { stagedEntries } from "../../src/adapters/tree/git_staged.ts";
import { PortableDigests, withPlainLineEnds } from "../../src/adapters/tree/portable_digest.ts";
import { scanTree } from "../../src/adapters/tree/scan.ts";
import { checkoutAt } from "../../src/platform/repository.ts";
import { lastReceiptIn, receiptLine } from "../../src/workflows/receipts/receipt_line.ts";
import { git, GIT_ENV } from "../support/git.ts";
import { isWindows, scratch } from "../support/program.ts";
import { SEED } from "../support/random.ts";
import { writeFiles } from "../support/simulated_host.ts";

const LONG = Array.from({ length: 9000 }, (_, line) => `line ${line * 7919}\n`).join("");
const path = fc.constantFrom("a", "b.js", "d/a", "d/e/f", "d-e/a", "d.e/ü", "z/z");
const step = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(fc.constant("write"), path, fc.constantFrom("", "1", "2", LONG, `${LONG}more`)) },
  fc.tuple(fc.constantFrom("remove", "link", "execute"), path),
  { weight: 3, arbitrary: fc.tuple(fc.constantFrom("add", "add", "intend", "commit", "pack")) },
);
const LAYOUTS = [[], ["--object-format=sha256"]];
const SETTINGS = [["index.version", "2"], ["index.version", "4"], ["core.splitIndex", "true"]];

function play(root, [action, name, content]) {
  const file = name && join(root, name);
  const isThere = file && [...scanTree(root, { leaveOut: [] }).files().keys()].includes(name);
  if (isThere && action !== "execute") Deno.removeSync(file);
  if (action === "write") writeFiles(root, { [name]: content });
  if (action === "link" && isThere && !isWindows) Deno.symlinkSync("nowhere", file);
  if (action === "execute" && isThere && !isWindows && Deno.lstatSync(file).isFile) Deno.chmodSync(file, 0o755);
  if (["add", "commit", "pack"].includes(action)) git(root, "add", "-A");
  if (action === "intend") git(root, "add", "-N", "--ignore-removal", ".");
  if (["commit", "pack"].includes(action)) git(root, "commit", "-qm", "more", "--allow-empty");
  if (action === "pack") git(root, "repack", "-adq");
}

Deno.test("the staged tree has the digests of a checkout of that commit", () => {
  const steps = fc.array(step, { minLength: 14, maxLength: 14 });
  const property = fc.property(
    fc.constantFrom(...LAYOUTS),
    fc.constantFrom(...SETTINGS),
    steps,
    (layout, setting, steps) => {
      const [root, clone] = [scratch(), scratch()];
      git(root, "init", "-q", ...layout);
      git(root, "config", ...setting);
      for (const one of [["write", "a", LONG], ["commit"], ...steps]) play(root, one);

      const [checkout, scope] = [checkoutAt(root), { folder: root, leaveOut: [] }];
      const comparison = new GitComparison(checkout, stagedEntries(checkout, join(root, ".git/index")));
      const { tree, blobs } = comparison.gitsTree(scanTree(root, scope), scope);
      const portable = new PortableDigests(blobs).of(tree, root);
      git(root, "commit", "-qm", "last", "--allow-empty");
      git(root, "clone", "-q", ".", clone);
      const cloned = scanTree(clone, scope);
      assert.deepEqual([tree.digest(), tree.digest(["d/"])], [cloned.digest(), cloned.digest(["d/"])]);
      assert.equal(portable, new PortableDigests().of(cloned, clone));
    },
  );
  fc.assert(property, { seed: SEED, numRuns: 20, endOnFailure: true });
});

Deno.test("every object of a pack is read as Git reads it, by either kind of delta", () => {
  for (const byOffset of ["true", "false"]) {
    const root = scratch();
    git(root, "init", "-q");
    const versions = [LONG, `start${LONG}`, `start${LONG.replace("line 7919", "")}end`, `${LONG}${LONG}`];
    const commits = versions.map((content) => {
      for (const one of [["write", "d/a", content], ["commit"]]) play(root, one);
      return headOf(checkoutAt(root));
    });
    git(root, "-c", `repack.useDeltaBaseOffset=${byOffset}`, "gc", "-q");
    const bases = spawnSync("git", ["cat-file", "--batch-all-objects", "--batch-check=%(deltabase)"], {
      cwd: root,
      env: { PATH: Deno.env.get("PATH"), ...GIT_ENV },
    });
    assert.match(String(bases.stdout), /[1-9a-f]/);
    const objects = new GitObjects(checkoutAt(root));
    assert.deepEqual(
      commits.map((id) => String(objects.read(entriesOfCommit(checkoutAt(root), id).get("d/a").id))),
      versions,
    );
    assert.equal(headOf(checkoutAt(root)), commits.at(-1));
  }
});

Deno.test("only line ends are left out of a text, and nothing out of other bytes", () => {
  const plain = (text) => Buffer.from(withPlainLineEnds(Buffer.from(text))).toString();
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("a", "\r", "\n") }), (text) => {
      assert.equal(plain(text.replaceAll("\n", "\r\n")), plain(text));
      assert.equal(plain(text), text.replace(/\r+\n/g, "\n"));
      assert.equal(plain(`${text}\0`), `${text}\0`);
    }),
    { seed: SEED },
  );
});

Deno.test("the portable digest is what receipts already hold, with a link or the file that stands for one", () => {
  const roots = [scratch(), scratch()];
  writeFiles(roots[0], { "d/u\u0308": "one\r\n", link: "d" });
  writeFiles(roots[1], { "d/ü": "one\n", ...isWindows && { link: "d" } });
  if (!isWindows) Deno.symlinkSync("d", join(roots[1], "link"));
  for (const root of roots) {
    assert.equal(
      new PortableDigests().of(scanTree(root, { leaveOut: [] }), root),
      "9e4c12e1c99b91256c5761ca14d892d9b3aa8602f786336c2554ac567662db58",
    );
  }
});

Deno.test("a receipt's line is read back from any text, however it is wrapped", () => {
  const entry = fc.record({
    name: fc.constantFrom("test", "test:unit", "a.b-c_d", "проверка", "1"),
    state: fc.constantFrom("passed", "never"),
    digest: fc.constantFrom("0a1b", undefined),
    remarks: fc.subarray(["weakened", "flaky"]),
  }, { noNullPrototype: true });
  const gap = fc.constantFrom(" ", "\n", "\r\n    ", "\n> ");
  fc.assert(
    fc.property(
      fc.array(entry, { minLength: 1 }),
      gap,
      fc.constantFrom("", "\n```", '"}', "\n\nx=y"),
      (entries, gap, end) => {
        const text = `Packr-Checks: old=failed\n\n${receiptLine(entries).replaceAll(" ", gap)}${end}`;
        assert.deepEqual(lastReceiptIn(text), entries);
      },
    ),
    { seed: SEED },
  );
});
