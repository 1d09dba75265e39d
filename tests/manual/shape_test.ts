// The manual stays short enough to read, and no page of the docs is out of a reader's reach.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { relativeLinksOf } from "./markdown.ts";

const MOST_PAGES = 12;
const MOST_WORDS = 15_000;
const DOCS = join(PROJECT_ROOT, "docs");

function pagesUnder(folder) {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) =>
    isDirectory ? pagesUnder(join(folder, name)) : [join(folder, name)]
  ).filter((path) => path.endsWith(".md"));
}

Deno.test("the pages for users keep within their limits of pages and words", () => {
  const pages = pagesUnder(DOCS).filter((page) => dirname(page) === DOCS);
  assert(pages.length <= MOST_PAGES, `There are ${pages.length} pages directly in docs/`);
  // Words are counted as wc -w counts them.
  const words = pages.flatMap((page) => Deno.readTextFileSync(page).match(/\S+/g)).length;
  assert(words <= MOST_WORDS, `They have ${words} words. Move exact rules to docs/reference/`);
});

Deno.test("every page of the docs can be reached by links from the README", () => {
  const reached = new Set([join(PROJECT_ROOT, "README.md")]);
  // A loop over a set also visits what is added meanwhile.
  for (const page of reached) {
    const files = relativeLinksOf(page).map((link) => decodeURIComponent(link.split("#")[0]));
    for (const file of files) if (file.endsWith(".md")) reached.add(join(dirname(page), file));
  }
  assert.deepEqual(pagesUnder(DOCS).filter((page) => !reached.has(page)), []);
});
