// Reads a Markdown file as GitHub does, so that text in a code block is never taken for a link.
import MarkdownIt from "markdown-it";

export const tokensOf = (path) => new MarkdownIt().parse(Deno.readTextFileSync(path), {});

export function relativeLinksOf(path) {
  return tokensOf(path).flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet("href") ?? token.attrGet("src"))
    .filter((link) => link !== null && !URL.canParse(link));
}
