import assert from "node:assert/strict";
import { join } from "node:path";
import { linesOf, reads, treeOf } from "./reading.ts";

Deno.test("a manifest of a kind that has no reader is a warning", async () => {
  const names = [
    "Gemfile",
    "Package.swift",
    "Pipfile",
    "a/build.gradle.kts",
    "composer.json",
    "mix.exs",
    "pubspec.yaml",
  ];
  const { warnings } = await linesOf(treeOf({
    ...Object.fromEntries(names.map((name) => [name, ""])),
    "setup.py": "from setuptools import setup",
    "setup.cfg": "[flake8]",
  }));
  assert.deepEqual(warnings.map((line) => line.split(":")[0]), [...names, "setup.py"]);
});

Deno.test("an include never leaves the root, follows a link, or reads an ignored file", {
  ignore: Deno.build.os === "windows",
}, async () => {
  const outer = treeOf({
    "outside.txt": "outside==1",
    "root/.gitignore": "ignored.txt",
    "root/ignored.txt": "ignored==1",
    "root/requirements.txt": "-r ../outside.txt\n-r link.txt\n-r ignored.txt\n-r https://u:hunter2@h/r.txt",
  });
  Deno.symlinkSync("../outside.txt", join(outer, "root/link.txt"));
  Deno.symlinkSync("ignored.txt", join(outer, "root/Dockerfile"));
  const { dependencies, warnings } = await linesOf(join(outer, "root"));
  assert.deepEqual(dependencies, []);
  assert.deepEqual(warnings, [
    "Dockerfile: It is a link, and was not followed",
    "link.txt: The link points out of the root; it was not followed",
    "requirements.txt: Not resolved: the file ../outside.txt; the file https://h/r.txt; the file ignored.txt; the file link.txt",
  ]);
});

reads("a line that is no requirement is not quoted", { "requirements.txt": "PASSWORD=hunter2" }, {
  warnings: ["requirements.txt: Not resolved: a line of requirements.txt that is no requirement"],
});

reads("a chain of includes is cut at the limit", {
  "requirements.txt": "-r 0.txt",
  ...Object.fromEntries(Array.from({ length: 101 }, (_, n) => [`${n}.txt`, n < 100 ? `-r ${n + 1}.txt` : "late"])),
}, { warnings: ["requirements.txt: Not resolved: includes past the first 100"] });

reads("a warning names five things, and counts the rest", { "go.work": "use (\na\nb\nc\nd\ne\nf\ng\n)" }, {
  warnings: ["go.work: Not resolved: the member a; the member b; the member c; the member d; the member e; and 2 more"],
});
