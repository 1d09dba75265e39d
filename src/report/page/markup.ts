import { printable } from "../../platform/text.ts";
import { withoutProofs } from "../../platform/redaction.ts";

/** Text that is already safe in a page. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | null | undefined | Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  if (content === false || content === null || content === undefined) return "";
  return printable(withoutProofs(String(content))).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The one way into the page: every value is escaped, for text or a quoted attribute. Indentation is dropped. */
export function markup(literals: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(literals.map((literal, i) => literal.replace(/\n\s+/g, "\n") + sourceOf(values[i])).join(""));
}
