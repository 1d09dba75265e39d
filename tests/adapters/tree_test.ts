import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { mock } from "node:test";
import * as fc from "fast-check";
import { scanTree, TreeUnknown } from "../../src/adapters/tree/scan.ts";
import { checkEntryCount } from "../../src/adapters/tree/unknown.ts";
import { Deadline } from "../../src/platform/clock.ts";
import { checkoutAt, isLinkedWorktree, mainCheckoutOf } from "../../src/platform/repository.ts";
import { ProjectFiles } from "../../src/workflows/checks/project_files.ts";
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
  // In Deno, execFileSync would add the runner's own variables to these.
  const command = { args: [...settings.flatMap((one) => ["-c", one]), ...args], cwd, env, clearEnv: true };
  const { success, stdout, stderr } = new Deno.Command("git", command).outputSync();
  assert(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

function filesByGit(root) {
  const paths = git(root, "ls-files", "-coz", "--exclude-standard").split("\0");
  return paths.filter((path) => path && existsSync(join(root, path))).sort();
}

class Folder {
  cacheDirectory = scratch();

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

  link(links) {
    for (const [path, target] of Object.entries(links)) {
      Deno.mkdirSync(dirname(this.at(path)), { recursive: true });
      if (Deno.readDirSync(dirname(this.at(path))).some(({ name }) => name === basename(path))) {
        Deno.removeSync(this.at(path));
      }
      Deno.symlinkSync(target, this.at(path));
    }
    return this;
  }

  committed() {
    git(this.root, "init", "--initial-branch=main");
    git(this.root, "add", ".");
    git(this.root, "commit", "--allow-empty", "-m", "Start");
    return this;
  }

  scan(options = {}) {
    return scanTree(this.root, { cacheDirectory: this.cacheDirectory, leaveOut: [], ...options });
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

Deno.test("the digests of an ordinary project are those that stored runs and once rules hold", onUnix, () => {
  const folder = new Folder({ ".gitignore": "*.log\n", "a.log": "", "run": "x", "src/é.js": "1", "src/z/b.js": "2" });
  Deno.chmodSync(folder.at("run"), 0o755);
  folder.link({ "src/same.js": "é.js", "src/deep": "z", "gone": "nowhere" }).committed();
  assert.deepEqual([folder.digest(), folder.digest(["src/"])], [
    "220361c3a7438bd76da935330f3362efdba050ecfcc1a57ecf3349ca3369b680",
    "f2f0489bd884a5fe632eba6195c06701da61252b25aba56ccb39cca471975caf",
  ]);
});

Deno.test("a linked worktree inside the project adds no file, whichever repository it belongs to", () => {
  const folder = new Folder({ a: "1" }).committed();
  const other = new Folder({ b: "2" }).committed();
  const before = folder.digest();
  git(folder.root, "worktree", "add", ".worktrees/one");
  assert.equal(folder.digest(), before);
  const stamp = JSON.stringify([...folder.scan().folders()]);
  git(other.root, "worktree", "add", folder.at(".worktrees/of/other"));
  folder.write({ ".worktrees/one/a": "edited", ".worktrees/one/new": "", ".worktrees/of/other/new": "" });
  assert.deepEqual([folder.digest(), JSON.stringify([...folder.scan().folders()])], [before, stamp]);
  assert.deepEqual(new Folder({}, folder.at(".worktrees/one")).paths(), ["a", "new"]);
  git(folder.root, "worktree", "remove", "--force", ".worktrees/one");
  assert.deepEqual([folder.digest(), JSON.stringify([...folder.scan().folders()])], [before, stamp]);

  git(folder.root, "clone", other.root, "clone");
  git(folder.root, "-c", "protocol.file.allow=always", "submodule", "add", other.root, "worktrees/module");
  assert.deepEqual(folder.paths(), [".gitmodules", "a", "clone/b", "worktrees/module/b"]);
});

Deno.test("a linked worktree knows its main checkout, if the repository has one", () => {
  const main = new Folder({ a: "" }).committed();
  const elsewhere = new Folder();
  git(main.root, "-c", "protocol.file.allow=always", "submodule", "add", new Folder().committed().root, "module");
  git(elsewhere.root, "clone", "--bare", main.root, "bare.git");
  git(elsewhere.root, "clone", "--bare", main.root, "hidden/.git");
  const owners = { a: main.root, b: main.at("module"), c: elsewhere.at("bare.git"), d: elsewhere.at("hidden/.git") };
  for (const [name, owner] of Object.entries(owners)) git(owner, "worktree", "add", elsewhere.at(name));
  const cases = [
    [main.root, false, undefined],
    [main.at("module"), false, undefined],
    [elsewhere.at("a"), true, main.root],
    [elsewhere.at("b"), true, main.at("module")],
    [elsewhere.at("c"), true, undefined],
    [elsewhere.at("d"), true, undefined],
  ];
  for (const [root, ...expected] of cases) {
    const checkout = checkoutAt(root);
    assert.deepEqual([isLinkedWorktree(checkout), mainCheckoutOf(checkout)], expected, root);
  }
});

Deno.test("the folders of Jujutsu and Mercurial are left out", () => {
  assert.deepEqual(new Folder({ ".jj/repo/a": "", "lib/.hg/b": "", ".hgignore": "" }).paths(), [".hgignore"]);
});

/** A project named app, in a folder with other things. */
function appAmong(files, links) {
  const top = new Folder({ "app/own": "", ...files }).link(links);
  return { top, app: new Folder({}, top.at("app")) };
}

function assertSeesEdit(folder, path, patterns = undefined) {
  const [before, text] = [folder.digest(patterns), Deno.readTextFileSync(folder.at(path))];
  Deno.writeTextFileSync(folder.at(path), `${text} edited`);
  assert.notEqual(folder.digest(patterns), before, `${path} by ${patterns}`);
  Deno.writeTextFileSync(folder.at(path), text);
  assert.equal(folder.digest(patterns), before);
}

Deno.test("a link that leads outside counts by its target's content, under the link's path", onUnix, () => {
  const links = { "app/file": "../one", "app/shared": "../lib", "app/twice": "../lib" };
  const { top, app } = appAmong({ one: "1", two: "2", "lib/deep/a.js": "a" }, links);
  assert.deepEqual(app.paths(), ["file", "own", "shared", "shared/deep/a.js", "twice", "twice/deep/a.js"]);
  for (const path of ["file", "shared/deep/a.js"]) {
    Deno.utimeSync(app.at(path), 1000, 1000);
    const before = app.scan().files().get(path);
    assert.equal(before.modifiedAtMs, 1_000_000);
    assertSeesEdit(app, path);
    assertSeesEdit(app, path, [`/${path}`]);
    assert.notEqual(app.scan().files().get(path).stamp, before.stamp);
  }
  using _ = aged();
  const before = app.scan().files().get("file");
  assert.deepEqual(filesOpenedBy(() => app.scan()), []);
  top.link({ "app/file": "../two" });
  assert.notEqual(app.scan().files().get("file").content, before.content);
  Deno.truncateSync(top.at("two"), 2 ** 30 + 1);
  assertUnknown(() => app.scan(), /"file" holds 1073741825 bytes/);
});

Deno.test("a link that is pointed elsewhere and back has a new stamp", onUnix, () => {
  const { top, app } = appAmong({ one: "1" }, { "app/file": "../one" });
  const before = app.scan().files().get("file");
  Deno.renameSync(app.at("file"), top.at("old"));
  top.link({ "app/file": "../one" });
  assert.notEqual(app.scan().files().get("file").stamp, before.stamp);
});

Deno.test("in a linked folder, the rules of its own place and those of the project hold", onUnix, () => {
  const { top, app } = appAmong({
    "app/.gitignore": "node_modules/\n*.gen\n",
    "repo/.gitignore": "*.log\n",
    "repo/lib/tracked.gen": "",
    "plain/a": "",
    "plain/node_modules/b": "",
    "plain/.hg/c": "",
  }, { "app/lib": "../repo/lib", "app/plain": "../plain", "app/node_modules": "../plain", "app/git": "../repo/.git" });
  new Folder({}, top.at("repo")).committed().write({ "lib/a.log": "", "lib/new": "", "lib/new.gen": "" });
  using _ = aged();
  const below = () => app.paths().filter((path) => path.includes("/"));
  assert.deepEqual(below(), ["lib/new", "lib/tracked.gen", "plain/a"]);
  app.write({ ".gitignore": "node_modules/\n/plain\n" });
  assert.deepEqual(below(), ["lib/new", "lib/new.gen", "lib/tracked.gen"]);
});

Deno.test("cycles, links to nothing or to a device, and pipes do not stop a scan", onUnix, () => {
  const { top, app } = appAmong({ "x/a": "", "y/b": "", rules: "*\n" }, {
    ...{ "app/.gitignore": "../rules", "app/loop": "loop", "app/gone": "../later", "app/self": "." },
    ...{ "app/zero": "/dev/zero", "app/piped": "../pipe", "app/x": "../x" },
    ...{ "x/y": "../y", "y/x": "../x", "y/app": "../app" },
  });
  execFileSync("mkfifo", [top.at("pipe"), app.at("pipe")]);
  const own = [".gitignore", "gone", "loop", "own", "piped", "self", "x", "zero"];
  assert.deepEqual(app.paths(), [...own, "x/a", "x/y", "x/y/app", "x/y/b", "x/y/x"].sort());
  assertSeesEdit(app, "own", ["/x/y/x/y/app/own", "/x/y/app/own"]);
  const before = app.digest();
  top.write({ later: "" });
  assert.notEqual(app.digest(), before);
});

Deno.test("a link to the project's parent adds what lies beside the project", onUnix, () => {
  const { app } = appAmong({ "lib/a": "" }, { "app/up": ".." });
  assert.deepEqual(app.paths(), ["own", "up", "up/lib/a"]);
  assertSeesEdit(app, "up/app/own", ["/up/"]);
});

Deno.test(
  "a link to an ignored file or into a worktree counts by content, and one to a report does not",
  onUnix,
  () => {
    const folder = new Folder({ ".gitignore": "/out/\n", a: "", "out/b": "", "out/junit.xml": "" }).committed();
    git(folder.root, "worktree", "add", "tree");
    folder.link({ file: "out/b", built: "out", theirs: "tree/a", all: "tree", report: "out/junit.xml" });
    for (const path of ["file", "built/b", "theirs", "all/a"]) assertSeesEdit(folder, path, [`/${path}`]);
    const digest = () => folder.scan({ leaveOut: ["/out/junit.xml"] }).digest().digest;
    const before = digest();
    folder.write({ "out/junit.xml": "new" });
    assert.equal(digest(), before);
  },
);

Deno.test("patterns that reach a file through a link choose that file", onUnix, () => {
  const folder = new Folder({ "conf/a": "", "lib/b.ts": "", "lib/b.md": "", "far/c.ts": "", "other/d.ts": "" });
  folder.link({ "src/a": "../conf/a", "src/lib": "../lib", "lib/far": "../far", "far/back": "../src" });
  assertSeesEdit(folder, "src/a", ["/src/a"]);
  assertSeesEdit(folder, "src/lib/b.md", ["/src/lib"]);
  assert.deepEqual(folder.paths(["src/**/*.ts"]), ["far/c.ts", "lib/b.ts"]);
  folder.link({ "src/lib": "../other" });
  assert.deepEqual(folder.paths(["src/**/*.ts"]), ["other/d.ts"]);
});

Deno.test("where links make too many paths to try, patterns choose every file", onUnix, () => {
  const folder = new Folder({ a: "" });
  folder.link(Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`self${index}`, "."])));
  assert.equal(folder.digest(["none"]), folder.digest());
});

Deno.test("a scan ends by its caller's deadline, or by its own if that is earlier", () => {
  const folder = new Folder({ a: "1" });
  assertUnknown(() => folder.scan({ deadline: new Deadline(0) }), /ran out of time/);
  let lostMs = 0;
  using _clock = replacing(performance, "now", (now) => now() + lostMs);
  using _slowDisk = replacing(Deno, "openSync", (open, ...args) => (lostMs += 3001, open(...args)));
  assertUnknown(() => folder.scan({ deadline: new Deadline(HOUR_MS) }), /ran out of time/);
});

Deno.test("a file that is moved away and back shows in the folders' stamp, and in its own a second later", async () => {
  const folder = new Folder({ a: "1" });
  Deno.utimeSync(folder.at("a"), 1000.25, 1000.25);
  const before = folder.scan();
  assert.equal(before.files().get("a").modifiedAtMs, 1_000_250);
  const moveAfter = async (waitMs) => {
    await new Promise((resolve) => setTimeout(resolve, waitMs));
    Deno.renameSync(folder.at("a"), folder.at("b"));
    Deno.renameSync(folder.at("b"), folder.at("a"));
    return folder.scan();
  };
  assert.notEqual(JSON.stringify([...(await moveAfter(20)).folders()]), JSON.stringify([...before.folders()]));
  assert.notEqual((await moveAfter(1020)).files().get("a").stamp, before.files().get("a").stamp);
});

Deno.test("Git's stamp differs once Git has moved this checkout's files, and not otherwise", () => {
  assert.equal(new Folder().scan().gitStamp(), "");
  const main = new Folder({ "app/a": "0" }).committed();
  const linked = new Folder({}, join(scratch(), "linked"));
  git(main.root, "worktree", "add", linked.root);
  git(main.root, "remote", "add", "origin", new Folder({ b: "" }).committed().root);
  for (const [here, there, side] of [[main, linked, "one"], [linked, main, "two"]]) {
    const project = new Folder({}, here.at("app"));
    let edits = 0;
    const run = (folder, line) => {
      for (const command of line.split("; ")) {
        if (command === "edit") folder.write({ "app/a": `${side} ${++edits}` });
        else git(folder.root, ...command.split(" "));
      }
    };
    git(here.root, "branch", side);
    const steps = [
      [here, "edit; status; diff; add .; log; fetch origin; commit -m More; commit --amend -m Other", false],
      [there, "edit; stash", false],
      [there, "stash pop; commit -am There", false],
      [here, "edit; stash", true],
      [here, "stash pop", true],
      [here, "stash; stash pop", true],
      [here, "stash; stash pop", true],
      [here, "commit -am Popped", false],
      [here, `switch ${side}; switch -`, true],
      [here, `switch ${side}; switch -`, true],
      [here, "edit; reset --hard", true],
      [here, `rebase --force-rebase ${side}`, true],
      [here, "checkout --detach HEAD~", true],
      [here, "merge @{-1}", true],
      [here, "edit; commit -am Detached", false],
      [here, "switch -", true],
    ];
    for (const [folder, line, moves] of steps) {
      const before = project.scan();
      run(folder, line);
      assert.equal(project.scan().gitStamp() !== before.gitStamp(), moves, `${side}: ${line}`);
    }
  }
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
  const { tree } = new ProjectFiles(root).of(projectOf(root, "junit.xml", "out/[1].xml", "out/.//TEST-*.xml"));
  assert.deepEqual([...tree.files().keys()].sort(), Object.keys(kept).sort());
  assert.ok(existsSync(join(root, ".packr/projects")));
});

Deno.test("a scan does not bring back a missing state folder, and gives the same digest without it", () => {
  const folder = new Folder({ "a.js": "a", "b.md": "b" });
  const { tree } = new ProjectFiles(folder.root).of(projectOf(folder.root));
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
    assertUnknown(() => folder.scan(), /ran out of time at "b".*3 s/);
  }
  assert.deepEqual(filesOpenedBy(() => folder.scan()), [folder.at("b"), folder.at("c")]);
});

Deno.test("too many files, or one too large, are unknown with the cause", onUnix, () => {
  checkEntryCount(200_000);
  assertUnknown(() => checkEntryCount(200_001), /over 200000 files.*\.gitignore/);
  const folder = new Folder({ "huge.bin": "" });
  Deno.truncateSync(folder.at("huge.bin"), 2 ** 30 + 1);
  assert.match(
    new ProjectFiles(folder.root).of(projectOf(folder.root)).cause,
    /"huge.bin" holds 1073741825 bytes.*1 GiB/,
  );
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

function cacheReadsBy(work) {
  let reads = 0;
  using _ = replacing(
    Deno,
    "readFileSync",
    (read, path) => (reads += Number(basename(path) === "folders"), read(path)),
  );
  work();
  return reads;
}

Deno.test("a process keeps the caches of its latest projects only, and loads one that another process replaced", () => {
  const folder = new Folder({ a: "one" });
  using past = aged();
  const before = folder.digest();
  assert.equal(cacheReadsBy(() => folder.scan()), 0);
  const path = join(folder.cacheDirectory, "folders");
  const outdated = Deno.readFileSync(path);
  folder.write({ a: "two" });
  past.noteWritten(folder.at("a"));
  const after = folder.digest();
  assert.notEqual(after, before);
  Deno.writeFileSync(`${path}.new`, outdated);
  Deno.renameSync(`${path}.new`, path);
  assert.equal(cacheReadsBy(() => assert.equal(folder.digest(), after)), 1);
  for (let other = 0; other < 16; other++) new Folder({ a: "" }).scan();
  assert.equal(cacheReadsBy(() => assert.equal(folder.digest(), after)), 1);
});

Deno.test("scans in one process agree with uncached ones, and leave earlier trees as they were", onUnix, () => {
  const paths = ["a.js", "b.md", "x/a.js", "x/y/c.js", "z/b.md"];
  const step = fc.tuple(
    fc.constantFrom("write", "write", "remove", "ignore", "link", "nothing", "lose time", "old cache"),
    fc.constantFrom(...paths),
  );
  const seen = (tree) => JSON.stringify([tree.digest(), tree.digest(["*.js"]), tree.digest(["l/"]), [...tree.files()]]);
  const property = fc.property(fc.array(step, { minLength: 8, maxLength: 12 }), (steps) => {
    const folder = new Folder(Object.fromEntries(paths.map((path) => [path, "0"])));
    // Each step is a tick of its own, long ago, so that the cache vouches for all that it can.
    const [ticks, cache] = [new Map(), join(folder.cacheDirectory, "folders")];
    using _ = withTimes((_info, path) => {
      const time = new Date(HOUR_MS + 1000 * (ticks.get(path.replace(/\/$/, "")) ?? 0));
      return { ctime: time, mtime: time };
    });
    folder.scan();
    const [trees, firstCache] = [[], Deno.readFileSync(cache)];
    steps.forEach(([action, path], index) => {
      const touch = (name) => [folder.at(name), dirname(folder.at(name))].map((one) => ticks.set(one, index + 1));
      if (action === "write") {
        if (!existsSync(folder.at(path))) touch(path);
        ticks.set(folder.at(path), index + 1);
        folder.write({ [path]: String(index + 1) });
      }
      if (action === "remove" && existsSync(folder.at(path))) touch(path), Deno.removeSync(folder.at(path));
      if (action === "ignore") touch(".gitignore"), folder.write({ ".gitignore": path });
      if (action === "link") touch("l"), folder.link({ l: dirname(path) });
      if (action === "old cache") Deno.writeFileSync(cache, firstCache);
      if (action === "lose time") assertUnknown(() => folder.scan({ deadline: new Deadline(0) }), /out of time/);
      const expected = seen(folder.scan({ cacheDirectory: undefined }));
      assert.equal(seen(folder.scan()), expected);
      trees.push([folder.scan(), expected]);
    });
    // These were not asked before, so they have no answers in store.
    for (const [earlier, expected] of trees) assert.equal(seen(earlier), expected);
  });
  fc.assert(property, { seed: SEED, numRuns: 8 * SCALE });
});

Deno.test("a digest follows a link that leads elsewhere though no stamp in the project is new", onUnix, () => {
  const folder = new Folder({ "a/x": "one", "b/x": "two" });
  const outside = new Folder().link({ step: folder.at("a") });
  folder.link({ l: outside.at("step") });
  using _ = aged();
  assert.equal(folder.digest(["l/"]), folder.digest(["a/"]));
  outside.link({ step: folder.at("b") });
  assert.equal(folder.digest(["l/"]), folder.digest(["b/"]));
});

Deno.test("an edit within one tick is seen in a folder that is long unchanged", () => {
  const folder = new Folder({ a: "one" });
  const [tick, longAgo] = [new Date(), new Date(HOUR_MS)];
  using _ = withTimes(({ isFile }) => isFile ? { ctime: tick, mtime: tick } : { ctime: longAgo, mtime: longAgo });
  const before = [folder.digest(), folder.digest()];
  folder.write({ a: "two" });
  assert.ok(!before.includes(folder.digest()));
});

Deno.test("a scan has more time for more files, but no more than its caller gives", () => {
  const folder = new Folder(Object.fromEntries(Array.from({ length: 200 }, (_, name) => [name, ""])));
  const scanTaking = (milliseconds, deadlineMs) => {
    let now = 0;
    using _clock = replacing(performance, "now", () => now);
    using _slowDisk = replacing(Deno, "openSync", (open, ...args) => (now = milliseconds, open(...args)));
    return folder.scan({ cacheDirectory: undefined, deadline: new Deadline(deadlineMs) });
  };
  assert.equal(scanTaking(3009, HOUR_MS).digest().files, 200);
  assertUnknown(() => scanTaking(3011, HOUR_MS), /ran out of time/);
  assertUnknown(() => scanTaking(3009, 3005), /ran out of time/);
});

Deno.test("on another device, scans that follow each other at once each get further", () => {
  const folder = new Folder({ a: "1", b: "2", c: "3" });
  using _device = withTimes(() => ({ dev: -1 }));
  folder.scan();
  let lostMs = 0;
  using _date = replacing(Date, "now", (now) => now() + 2001);
  using _clock = replacing(performance, "now", (now) => now() + lostMs);
  for (const name of ["b", "c"]) {
    using _slowDisk = replacing(Deno, "openSync", (open, path, options) => {
      if (path === folder.at(name)) lostMs += HOUR_MS;
      return open(path, options);
    });
    assertUnknown(() => folder.scan(), /ran out of time/);
  }
  assert.deepEqual(filesOpenedBy(() => folder.scan()), [folder.at("c")]);
});
