import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { mock } from "node:test";
import * as fc from "fast-check";
import { scanTree, TreeUnknown } from "../../src/adapters/tree/scan.ts";
import { checkEntryCount } from "../../src/adapters/tree/unknown.ts";
import { scanProject } from "../../src/workflows/checks/project_files.ts";
import { isWindows, scratch } from "../support/program.ts";
import { SCALE, SEED } from "../support/random.ts";

const HOUR_MS = 3_600_000;
const onUnix = { ignore: isWindows };

/** Git and the scan share a home folder, which is not that of whoever runs the tests. */
let home = scratch();
replacing(Deno.env, "get", (get, name) => name === "HOME" ? home : get(name));

function git(cwd, ...args) {
  const env = { PATH: Deno.env.get("PATH"), HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  const settings = ["user.name=test", "user.email=test@example.com", "core.ignorecase=false"];
  return execFileSync("git", [...settings.flatMap((one) => ["-c", one]), ...args], { cwd, env, stdio: "pipe" })
    .toString();
}

function filesByGit(root) {
  const paths = git(root, "ls-files", "-coz", "--exclude-standard").split("\0");
  return paths.filter((path) => path && existsSync(join(root, path))).sort();
}

class Folder {
  cacheDirectory = join(scratch(), "cache");

  constructor(files = {}, readonly root = scratch()) {
    this.write(files);
  }

  at(path) {
    return join(this.root, path);
  }

  write(files) {
    for (const [path, text] of Object.entries(files)) {
      Deno.mkdirSync(dirname(this.at(path)), { recursive: true });
      Deno.writeTextFileSync(this.at(path), text);
    }
  }

  scan() {
    return scanTree(this.root, { cacheDirectory: this.cacheDirectory, leaveOut: [] });
  }

  paths(patterns = undefined) {
    return [...this.scan().files(patterns).keys()].sort();
  }

  digest(patterns = undefined) {
    return this.scan().digest(patterns).digest;
  }
}

function replacing(object, name, replacement) {
  const real = object[name].bind(object);
  const replaced = mock.method(object, name, (...args) => replacement(real, ...args));
  return { [Symbol.dispose]: () => replaced.mock.restore() };
}

/** Alters the times that files seem to have, since no call sets a change time. */
function withTimes(timesOf) {
  return replacing(Deno, "lstatSync", (lstat, path) => {
    const info = lstat(path);
    return Object.assign(info, timesOf(info, path));
  });
}

/** As if all that is there now had been written an hour ago, so that the cache may vouch for it. */
function aged() {
  const first = new Map();
  const earlier = (date) => new Date(date.getTime() - HOUR_MS);
  const written = new Set();
  const times = withTimes(({ ctime, mtime }, path) => {
    if (!first.has(path)) first.set(path, { ctime, mtime });
    const was = first.get(path);
    return written.has(path) ? { mtime: earlier(mtime) } : { ctime: earlier(was.ctime), mtime: earlier(was.mtime) };
  });
  return { ...times, noteWritten: (path) => written.add(path) };
}

function filesOpenedBy(work) {
  const opened = [];
  using _ = replacing(Deno, "openSync", (open, path, options) => {
    if (!options) opened.push(path);
    return open(path, options);
  });
  work();
  return opened;
}

function assertUnknown(work, cause) {
  assert.throws(work, (error) => error instanceof TreeUnknown && (assert.match(error.message, cause), true));
}

const FOLDERS = ["", "a/", "b/", "a/a/", "a/b/", "b/[c]/", "a/b/é d/"];
const NAMES = ["x", "x.log", "X.LOG", "keep.log", "#y", "!y", "é z"];
const EVERY_FILE = Object.fromEntries(FOLDERS.flatMap((folder) => NAMES.map((name) => [folder + name, ""])));
const SEGMENTS = [
  ...["a", "b", "x", "*", "**", "*.log", "keep.*", "?", "[ab]", "[!a]", "x*", "**.log"],
  ...["\\#y", "#y", "\\!y", "\\[c\\]", "é*", "é\\ z"],
];
const rule = fc.tuple(
  fc.constantFrom("", "", "!"),
  fc.constantFrom("", "", "/"),
  fc.array(fc.constantFrom(...SEGMENTS), { minLength: 1, maxLength: 3 }).map((segments) => segments.join("/")),
  fc.constantFrom("", "", "", "/", " ", "\r"),
).map((parts) => parts.join(""));
const ignoreFile = fc.array(rule, { maxLength: 5 }).map((rules) => rules.join("\n"));

Deno.test("the files are those that Git lists, in a checkout and in a worktree, as rules and the index change", () => {
  const main = new Folder(EVERY_FILE);
  git(main.root, "init");
  git(main.root, "commit", "--allow-empty", "-m", "Start");
  const worktree = join(scratch(), "worktree");
  git(main.root, "worktree", "add", worktree);
  const checkouts = [main, new Folder(EVERY_FILE, worktree)];
  const indexes = [join(main.root, ".git/index"), join(main.root, ".git/worktrees/worktree/index")];
  const ruleFiles = ["", "a/", "b/", "a/b/"].map((folder) => `${folder}.gitignore`);
  // Folders keep their stamps throughout, so each run also tests that the cached listings of the last are dropped.
  using _ = aged();
  const property = fc.property(
    fc.nat(1),
    ignoreFile,
    fc.record(Object.fromEntries(ruleFiles.map((path) => [path, ignoreFile]))),
    fc.subarray(Object.keys(EVERY_FILE), { maxLength: 3 }),
    fc.constantFrom("--index-version=2", "--index-version=4", "--split-index"),
    (which, exclude, rules, tracked, format) => {
      const checkout = checkouts[which];
      main.write({ ".git/info/exclude": exclude });
      checkout.write(rules);
      if (existsSync(indexes[which])) Deno.removeSync(indexes[which]);
      git(checkout.root, "update-index", "--add", ...format.split("="), "--", ...tracked);
      assert.deepEqual(checkout.paths(), filesByGit(checkout.root));
    },
  );
  fc.assert(property, { seed: SEED, numRuns: 40 * SCALE });
});

Deno.test("an ignored file counts from the moment that it is tracked, whichever hash the repository uses", () => {
  using _ = aged();
  for (const hash of ["sha1", "sha256"]) {
    const folder = new Folder({ ".gitignore": "out/\n", "out/a": "", "out/b": "" });
    git(folder.root, "init", `--object-format=${hash}`);
    assert.deepEqual(folder.paths(), [".gitignore"]);
    git(folder.root, "add", "--force", "--intent-to-add", "out/a");
    assert.deepEqual(folder.paths(), [".gitignore", "out/a"]);
  }
});

Deno.test("the person's own ignore file is the one that Git reads, and a project's rules overrule it", () => {
  const folder = new Folder({ ".gitignore": "!kept", kept: "", one: "", two: "", three: "" });
  git(folder.root, "init");
  const personal = new Folder({ ".config/git/ignore": "one\nkept", "my #2": "two", third: "three" });
  home = personal.root;
  const settings = [
    ["one", {}],
    ["one", { ".gitconfig": '[core]\n# excludesfile = ~/third\n[core "other"]\nexcludesfile = ~/third' }],
    ["three", { ".config/git/config": "[core] excludesfile=~/third" }],
    ["two", { ".gitconfig": '[Core]\r\n\texcludesfile = none\r\n\texcludesFile = "~/my #2" ; mine\r\n' }],
    [undefined, { ".gitconfig": "[core]\nexcludesfile =" }],
  ];
  try {
    for (const [ignored, files] of settings) {
      personal.write(files);
      const expected = [".gitignore", "kept", "one", "three", "two"].filter((name) => name !== ignored);
      assert.deepEqual([folder.paths(), filesByGit(folder.root)], [expected, expected]);
    }
    git(folder.root, "config", "core.excludesFile", personal.at("my #2"));
    assert.deepEqual(folder.paths(), [".gitignore", "kept", "one", "three"]);
  } finally {
    home = scratch();
  }
});

Deno.test("rules reach a project from above it, but not into a repository inside it", () => {
  const top = new Folder({ ".gitignore": "*.log\n", "app/a": "", "app/a.log": "", "app/inner/b.log": "" });
  git(top.root, "init");
  git(top.at("app/inner"), "init");
  assert.deepEqual(new Folder({}, top.at("app")).paths(), ["a", "inner/b.log"]);
});

Deno.test("with no Git at all, .gitignore files still hold, and patterns choose among the rest", () => {
  const folder = new Folder({ ".gitignore": "*.log\n", "a.log": "", "src/.gitignore": "!b.log\n", "src/b.log": "" });
  assert.deepEqual(folder.paths(), [".gitignore", "src/.gitignore", "src/b.log"]);
  const before = folder.digest(["src/"]);
  folder.write({ "README.md": "" });
  assert.equal(folder.digest(["src/"]), before);
  assert.deepEqual(folder.paths(["src/*", "!.gitignore"]), ["src/b.log"]);
});

Deno.test("a link counts by where it points and is never followed, and a pipe is passed over", onUnix, () => {
  const outside = new Folder({ "secret": "one", "rules": "*\n" });
  const folder = new Folder();
  const links = { ".gitignore": outside.at("rules"), file: outside.at("secret"), folder: outside.root, loop: "loop" };
  for (const [name, target] of Object.entries(links)) Deno.symlinkSync(target, folder.at(name));
  execFileSync("mkfifo", [folder.at("pipe")]);
  assert.deepEqual(folder.paths(), Object.keys(links));
  const before = folder.digest();
  outside.write({ secret: "two", added: "" });
  assert.equal(folder.digest(), before);
  Deno.removeSync(folder.at("file"));
  Deno.symlinkSync("elsewhere", folder.at("file"));
  assert.notEqual(folder.digest(), before);
});

Deno.test("a linked .gitignore above the project is not followed either", onUnix, () => {
  const top = new Folder({ "rules": "*.js\n", "app/a.js": "" });
  Deno.symlinkSync("rules", top.at(".gitignore"));
  git(top.root, "init");
  assert.deepEqual(new Folder({}, top.at("app")).paths(), filesByGit(top.at("app")));
});

function projectOf(root, ...reports) {
  return { root, digest: "", rules: { checks: reports.map((report) => ({ report })) } };
}

Deno.test("a project's state folder and its reports are left out, even if tracked", () => {
  const kept = { "out/[1].txt": "", "out/1.xml": "", "deep/junit.xml": "" };
  const { root } = new Folder({ ...kept, ".packr/a": "", "junit.xml": "", "out/[1].xml": "", "out/TEST-a.xml": "" });
  git(root, "init");
  git(root, "add", ".");
  const { tree } = scanProject(root, projectOf(root, "junit.xml", "out/[1].xml", "out/.//TEST-*.xml"));
  assert.deepEqual([...tree.files().keys()].sort(), Object.keys(kept).sort());
  assert.ok(existsSync(join(root, ".packr/projects")));
});

Deno.test("a scan does not bring back a missing state folder, and gives the same digest without it", () => {
  const folder = new Folder({ "a.js": "a", "b.md": "b" });
  const { tree } = scanProject(folder.root, projectOf(folder.root));
  assert.equal(tree.digest(["*.js"]).digest, folder.digest(["*.js"]));
  assert.equal(existsSync(folder.at(".packr")), false);
});

Deno.test("a touch changes nothing, every kind of edit is seen, and undoing it restores the digest", () => {
  const folder = new Folder({ "src/a": "one", "src/b": "two" });
  const [a, b, c] = ["src/a", "src/b", "src/c"].map((path) => folder.at(path));
  const before = folder.digest();
  Deno.utimeSync(a, 1000, 1000);
  assert.equal(folder.digest(), before);
  const edits = [
    [() => folder.write({ "src/a": "two", "src/b": "one" }), () => folder.write({ "src/a": "one", "src/b": "two" })],
    [() => folder.write({ "new/empty": "" }), () => Deno.removeSync(folder.at("new/empty"))],
    [() => Deno.removeSync(a), () => folder.write({ "src/a": "one" })],
    [() => Deno.renameSync(b, c), () => Deno.renameSync(c, b)],
    ...isWindows ? [] : [[() => Deno.chmodSync(a, 0o755), () => Deno.chmodSync(a, 0o644)]],
  ];
  for (const [edit, undo] of edits) {
    edit();
    assert.notEqual(folder.digest(), before, String(edit));
    undo();
    assert.equal(folder.digest(), before, String(undo));
  }
});

Deno.test("an edit of the same size and a new file are seen within one tick of the clock", () => {
  const folder = new Folder({ a: "one" });
  const tick = new Date();
  using _ = withTimes(({ isFile, size }) => ({ ctime: tick, mtime: tick, size: isFile ? size : 0 }));
  const before = [folder.digest(), folder.digest()];
  folder.write({ a: "two" });
  assert.ok(!before.includes(folder.digest()));
  folder.write({ b: "" });
  assert.deepEqual(folder.paths(), ["a", "b"]);
});

Deno.test("old files are read once, and again after an edit that restores their size and modification time", () => {
  const folder = new Folder({ a: "one", b: "other" });
  Deno.utimeSync(folder.at("a"), 1000, 1000);
  using past = aged();
  const before = folder.digest();
  assert.deepEqual(filesOpenedBy(() => assert.equal(folder.digest(), before)), []);
  folder.write({ a: "two" });
  Deno.utimeSync(folder.at("a"), 1000, 1000);
  past.noteWritten(folder.at("a"));
  assert.deepEqual(filesOpenedBy(() => assert.notEqual(folder.digest(), before)), [folder.at("a")]);
});

Deno.test("a cache that is damaged, cut short or of another folder is not believed, and holds no content", () => {
  const folder = new Folder({ "a.js": "private words", "b.md": "two" });
  const other = new Folder({ "a.js": "other", "c.js": "" });
  using _ = aged();
  const expected = folder.digest(["*.js"]);
  other.digest(["*.js"]);
  const damages = [
    (bytes) => bytes.with(-1, bytes.at(-1) ^ 1),
    (bytes) => bytes.subarray(0, bytes.length >> 1),
    () => new Uint8Array(),
    (_bytes, name) => Deno.readFileSync(join(other.cacheDirectory, name)),
  ];
  for (const damage of damages) {
    for (const { name } of [...Deno.readDirSync(folder.cacheDirectory)]) {
      const path = join(folder.cacheDirectory, name);
      assert.doesNotMatch(Deno.readTextFileSync(path), /private words/);
      Deno.writeFileSync(path, damage(Deno.readFileSync(path), name));
    }
    assert.equal(folder.digest(["*.js"]), expected);
  }
  folder.cacheDirectory = folder.at("b.md/cannot-be-made");
  assert.equal(folder.digest(["*.js"]), expected);
});

Deno.test("past the limit of time the files are unknown, and the next scan goes on from there", () => {
  const folder = new Folder({ a: "1", b: "2", c: "3" });
  using _aged = aged();
  {
    let lostMs = 0;
    using _clock = replacing(performance, "now", (now) => now() + lostMs);
    using _slowDisk = replacing(Deno, "openSync", (open, path, options) => {
      if (path === folder.at("b")) lostMs += HOUR_MS;
      return open(path, options);
    });
    assertUnknown(() => folder.scan(), /took over 3 s, and stopped at "b"/);
  }
  assert.deepEqual(filesOpenedBy(() => folder.scan()), [folder.at("b"), folder.at("c")]);
});

Deno.test("too many files, or one too large, are unknown with the cause", onUnix, () => {
  checkEntryCount(200_000);
  assertUnknown(() => checkEntryCount(200_001), /over 200000 files.*\.gitignore/);
  const folder = new Folder({ "huge.bin": "" });
  Deno.truncateSync(folder.at("huge.bin"), 2 ** 30 + 1);
  assert.match(scanProject(folder.root, projectOf(folder.root)).cause, /"huge.bin" holds 1073741825 bytes.*1 GiB/);
  folder.write({ ".gitignore": "*.bin" });
  assert.deepEqual(folder.paths(), [".gitignore"]);
});

Deno.test("a missing folder, a damaged index and a file that keeps changing are unknown with the cause", () => {
  const folder = new Folder({ ".gitignore": "*.log", "a.log": "", "busy": "" });
  assertUnknown(() => new Folder({}, folder.at("gone")).scan(), /gone" or its Git directory cannot be read/);
  {
    using _writer = replacing(Deno, "openSync", (open, path, options) => {
      if (path === folder.at("busy")) Deno.writeTextFileSync(path, "more", { append: true });
      return open(path, options);
    });
    assertUnknown(() => folder.scan(), /"busy" changed while it was read/);
  }
  git(folder.root, "init");
  git(folder.root, "add", ".");
  Deno.truncateSync(folder.at(".git/index"), 90);
  assertUnknown(() => folder.scan(), /index .* is damaged/);
});
