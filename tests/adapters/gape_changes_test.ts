import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { writePrivate } from "../../scripts/driver/site.ts";
import { compareInputs, differences } from "../../src/adapters/gape/comparison.ts";
import { fileIndexes } from "../../src/adapters/gape/file_index.ts";
import {
  fileDetailOf,
  parseSnapshot,
  READERS_VERSION,
  snapshotText,
  snapshotWithDigest,
} from "../../src/adapters/gape/format.ts";
import { scan } from "../../src/adapters/gape/scan.ts";
import { validateSnapshot } from "../../src/adapters/gape/validation.ts";
import { digestOfJson, sha256 } from "../../src/platform/digest.ts";
import { MAX_DOCUMENT_BYTES } from "../../src/platform/files.ts";
import { isWindows, scratch } from "../support/program.ts";
import { SEED } from "../support/random.ts";

/** A tree, and what the release of commit 730e405 wrote for it, less its root and digest. Never write it anew. */
const RELEASED = JSON.parse(Deno.readTextFileSync(new URL("../fixtures/released_snapshot.json", import.meta.url)));
const SECTIONS = ["components", "dependencies", "edges", "interfaces", "warnings"];
const NONE = { added: [], removed: [], changed: [] };

function treeOf(files) {
  const root = scratch();
  for (const [path, content] of Object.entries(files)) writePrivate(join(root, path), content);
  return root;
}

/** The bytes of a snapshot whose digest fits whatever the test made of it. */
function sealed({ digest: _, ...body }) {
  return new TextEncoder().encode(JSON.stringify({ ...body, digest: digestOfJson(body) }));
}

function releasedTree() {
  const root = treeOf(RELEASED.tree);
  return { root, released: sealed({ ...RELEASED.snapshot, root }) };
}

/** A snapshot of files that are on no disk, so that there can be many. */
function snapshotOfListed(contents, warnings = []) {
  const files = [...contents].map(([path, content]) => ({ path, kind: "other", content }));
  return snapshotWithDigest("/tree", { components: [], warnings }, fileIndexes(files));
}

Deno.test("drift names the files that were added, removed and changed, and no content is stored", async () => {
  const root = treeOf({ "a/kept.txt": "hunter2", "a/edited.txt": "1", "a/__proto__": "1", "gone.txt": "1" });
  const before = await scan(root);
  assert.doesNotMatch(snapshotText(before), /hunter2/);
  assert.equal((await validateSnapshot(sealed(before), [root])).current, true);
  for (const path of ["a/edited.txt", "a/__proto__", "b/新 file"]) writePrivate(join(root, path), "2");
  Deno.removeSync(join(root, "gone.txt"));
  const { current, drift } = await validateSnapshot(sealed(before), [root]);
  assert.deepEqual([current, drift.readers], [false, undefined]);
  assert.deepEqual(drift.files, {
    detail: "file",
    added: ["b/新 file"],
    removed: ["gone.txt"],
    changed: ["a/__proto__", "a/edited.txt"],
  });
});

Deno.test("a comparison names exactly the files, or the folders, that differ", () => {
  const path = fc.array(fc.constantFrom("a", "b", "é"), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
  const tree = fc.array(fc.tuple(path, fc.constantFrom(sha256("1"), sha256("2"))))
    .map((entries) => new Map(entries.sort()));
  const property = fc.property(tree, tree, (earlier, later) => {
    const paths = [...new Set([...earlier.keys(), ...later.keys()])].sort();
    const differing = paths.filter((one) => earlier.get(one) !== later.get(one));
    const before = snapshotOfListed(earlier);
    assert.deepEqual(differences(before, snapshotOfListed(later)).files, {
      detail: "file",
      added: differing.filter((one) => !earlier.has(one)),
      removed: differing.filter((one) => !later.has(one)),
      changed: differing.filter((one) => earlier.has(one) && later.has(one)),
    });
    const [, byFolder] = fileIndexes([...later].map(([path, content]) => ({ path, kind: "other", content })));
    const { detail, added, removed, changed } = differences(before, { ...before, files: byFolder }).files;
    assert.equal(detail, "folder");
    assert.deepEqual([...added, ...removed, ...changed].sort(), [...new Set(differing.map(dirname))].sort());
  });
  fc.assert(property, { seed: SEED });
});

Deno.test("the file index gives way, a step at a time, exactly at the size limit", () => {
  const files = Array.from({ length: 20 }, (_, index) => [`src/fïle-${index}.ts`, sha256(`${index}`)]);
  const padded = (bytes) => snapshotOfListed(files, [{ path: "", code: "", message: "x".repeat(bytes) }]);
  const sizeOf = (snapshot) => new TextEncoder().encode(snapshotText(snapshot)).length;
  let padding = 0;
  for (const detail of ["file", "folder", "component"]) {
    assert.equal(fileDetailOf(padded(padding)), detail);
    padding += MAX_DOCUMENT_BYTES - sizeOf(padded(padding));
    const full = padded(padding++);
    assert.deepEqual([fileDetailOf(full), sizeOf(full)], [detail, MAX_DOCUMENT_BYTES]);
    assert.deepEqual(parseSnapshot(sealed(full)), full);
  }
  assert.throws(() => snapshotText(padded(padding)), { code: "RESULT_TOO_LARGE" });
});

Deno.test("a snapshot of the last release is current on an unchanged tree", async () => {
  const { root, released } = releasedTree();
  const { current, readers, drift } = await validateSnapshot(released, [root]);
  assert.deepEqual([current, readers.before, readers.after, drift], [true, 1, READERS_VERSION, undefined]);
  // The tree is one that today's readers divide differently.
  assert.equal((await scan(root)).components.length, RELEASED.snapshot.components.length + 1);
});

Deno.test("a snapshot of readers 2 is current until a file changes, though its tree now reads differently", async () => {
  // What the release of commit f8d79cc wrote. Never write it anew.
  const fixture = new URL("../fixtures/released_snapshot_readers_2.json", import.meta.url);
  const { tree, snapshot } = JSON.parse(Deno.readTextFileSync(fixture));
  const root = treeOf(tree);
  const [released, today] = [sealed({ ...snapshot, root }), await scan(root)];
  assert.notDeepEqual(today.components, snapshot.components);
  assert.equal((await validateSnapshot(released, [root])).current, true);
  for (const section of SECTIONS) assert.deepEqual(compareInputs(released, sealed(today))[section], NONE);
  writePrivate(join(root, "b/B.csproj"), "<Project></Project>");
  const { current, drift } = await validateSnapshot(released, [root]);
  assert.deepEqual([current, drift.files.changed], [false, ["b/B.csproj"]]);
});

// If this fails once the version is released, raise READERS_VERSION, or stored snapshots will drift. Then pin anew.
Deno.test("readers that give other results have another version", async () => {
  const { readers, components, warnings } = await scan(treeOf(RELEASED.tree));
  assert.deepEqual(
    { readers, digest: digestOfJson([components, warnings]).slice(0, 16) },
    { readers: 3, digest: "1e09c1c8b1cc0b13" },
  );
});

Deno.test("a snapshot of the last release drifts with any file, and names the component that it knew", async () => {
  const edits = [
    [".", (root) => writePrivate(join(root, "Rules/Rules.fs"), "module Other")],
    [".", (root) => writePrivate(join(root, "new/package.json"), "{}")],
    ["jobs", (root) => Deno.removeSync(join(root, "jobs"), { recursive: true })],
    ["ui", (root) => Deno.renameSync(join(root, "ui/a.js"), join(root, "ui/b.js"))],
  ];
  for (const [component, edit] of edits) {
    const { root, released } = releasedTree();
    edit(root);
    const { current, drift } = await validateSnapshot(released, [root]);
    assert.deepEqual([current, drift.files], [false, { detail: "component", ...NONE, changed: [component] }]);
    assert.match(drift.readers.note, /may come from that/);
  }
});

Deno.test("a snapshot cannot pass by leaving things out", async () => {
  const root = treeOf({ "package.json": '{"dependencies":{"a":"1"}}' });
  const { files: _, readers: __, ...older } = await scan(root);
  assert.equal((await validateSnapshot(sealed({ ...older, components: [] }), [root])).current, false);
  const edited = await scan(root);
  edited.components[0].dependencies = [];
  assert.equal((await validateSnapshot(sealed(edited), [root])).current, false);
});

Deno.test("a link that now leaves the root is drift, though no digest shows it", { ignore: isWindows }, async () => {
  const root = scratch();
  Deno.symlinkSync(".", join(root, "link"));
  const before = sealed({ ...await scan(root), readers: READERS_VERSION + 1 });
  Deno.removeSync(join(root, "link"));
  Deno.symlinkSync("..", join(root, "link"));
  const { current, drift } = await validateSnapshot(before, [root]);
  assert.deepEqual([current, drift.warnings.added.map(({ code }) => code)], [false, ["LINK_LEAVES_ROOT"]]);
});

Deno.test("what other readers make of the same files is no change", async () => {
  const root = treeOf({ "package.json": '{"dependencies":{"a":"1"}}', "b/package.json": "{}", "b/x.proto": "" });
  const today = await scan(root);
  const warnings = [{ path: "b", code: "NEW_KIND", message: "" }];
  const other = sealed({ ...today, readers: READERS_VERSION + 1, components: today.components.slice(1), warnings });
  assert.equal((await validateSnapshot(other, [root])).current, true);
  const same = compareInputs(sealed(today), other);
  for (const section of SECTIONS) assert.deepEqual(same[section], NONE);
  assert.match(same.readers.note, /the project did not change/);
  writePrivate(join(root, "b/x.proto"), "2");
  const { files, readers } = compareInputs(other, sealed(await scan(root)));
  assert.deepEqual(files, { detail: "file", ...NONE, changed: ["b/x.proto"] });
  assert.match(readers.note, /may come from that/);
});

Deno.test("files that only moved between components are unknown, not changed", async () => {
  const { root, released } = releasedTree();
  writePrivate(join(root, "ui/a.js"), "edited");
  writePrivate(join(root, "Rules/package.json"), "{}");
  const { files, readers } = compareInputs(released, sealed(await scan(root)));
  assert.deepEqual(files, { detail: "component", ...NONE, changed: ["ui"], unknown: [".", "Rules"] });
  assert.match(readers.note, /may come from that/);
});
