// Every relative link in the repository's Markdown leads to a file, and to a heading if it names one.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { statIfPresent } from "../../src/platform/files.ts";
import { scratch } from "../support/program.ts";
import { writeFiles } from "../support/simulated_host.ts";
import { relativeLinksOf, tokensOf } from "./markdown.ts";

/** As GitHub makes them: lower case, no punctuation, and a number after a repeated one. */
function anchorsOf(path) {
  const tokens = tokensOf(path);
  const anchors = new Set();
  for (const [index, { type }] of tokens.entries()) {
    if (type !== "heading_open") continue;
    const text = tokens[index + 1].children.map(({ content }) => content).join("");
    const slug = text.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-");
    let anchor = slug;
    for (let repeat = 1; anchors.has(anchor); repeat++) anchor = `${slug}-${repeat}`;
    anchors.add(anchor);
  }
  return anchors;
}

function brokenLinksOf(path) {
  return relativeLinksOf(path).filter((link) => {
    const [file, anchor] = link.split("#").map(decodeURIComponent);
    const target = file ? join(dirname(path), file) : path;
    if (!statIfPresent(target)) return true;
    return anchor !== undefined && target.endsWith(".md") && !anchorsOf(target).has(anchor);
  });
}

Deno.test("a link to a missing file or heading is found", () => {
  const folder = scratch();
  writeFiles(folder, {
    "a.md": "# A\n[1](#a) [2](b.md#a-persons-init) [3](b.md#a-persons-init-1) [4](https://example.com) `[5](no.md)`\n" +
      "\n| [6](#b) | ![7](no.png) |\n| - | - |\n| [8](no.md) | [9](b.md#in-code) |\n",
    "b.md": "## A person's `init`\n## A person's `init`\n```\n# In code\n```\n",
  });
  assert.deepEqual(brokenLinksOf(join(folder, "a.md")), ["#b", "no.png", "no.md", "b.md#in-code"]);
});

Deno.test("every relative link and anchor in the repository's Markdown resolves", async () => {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.md"];
  const { stdout, stderr } = await runToEnd({ command: "git", args }, "", PROJECT_ROOT);
  const pages = stdout.split("\0").filter((page) => page && statIfPresent(join(PROJECT_ROOT, page)));
  assert(pages.includes("README.md"), stderr);
  const broken = pages.flatMap((page) => brokenLinksOf(join(PROJECT_ROOT, page)).map((link) => `${page}: ${link}`));
  assert.deepEqual(broken, []);
});
