// Every word has to be somewhere in a thing, in any case. Words in double quotes have to be together.
import { type Entry, isLink, type Link, valuesIn } from "../model.ts";
import type { Listed } from "./contents.ts";
import { folded, placesOf } from "./folding.ts";

const CHARS_BEFORE_MATCH = 50;
const EXCERPT_CHARS = 200;

const textOf = (value: string | Link): string => isLink(value) ? value.words ?? value.name : value;

export function termsOf(query = ""): string[] {
  return [...folded(query).matchAll(/"([^"]+)"|[^\s"]+/g)].map(([word, phrase]) => phrase ?? word);
}

export function holdsAny(text: string, terms: string[]): boolean {
  return terms.some((term) => folded(text).includes(term));
}

function textsOf(item: Listed): string[] {
  return [...valuesIn(item).map(textOf), ...item.story.map(({ did }) => did), item.said?.text ?? ""];
}

const haystacks = new WeakMap<Listed, string>();

export function matches(item: Listed, terms: string[]): boolean {
  if (terms.length === 0) return true;
  const { id, title, state, project = "", labels = [] } = item;
  const haystack = haystacks.get(item) ??
    [id, title, state, project, ...labels, ...textsOf(item)].map(folded).join("\n");
  haystacks.set(item, haystack);
  return terms.every((term) => haystack.includes(term));
}

/** What is called exactly that comes first, then what has the words in its name, or some of them. */
export function bestFirst(found: Listed[], terms: string[]): Listed[] {
  if (terms.length === 0) return found;
  const query = terms.join(" ");
  function rankOf({ id, title }: Listed): number {
    const names = [folded(title), folded(id)];
    if (names.some((name) => name === query || termsOf(name).join(" ") === query)) return 0;
    const named = terms.filter((term) => names[0]?.includes(term)).length;
    return 1 + terms.length - named;
  }
  return found.map((item) => ({ item, rank: rankOf(item) })).sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

export function entryMatches({ who, did, text = "", facts = [] }: Entry, terms: string[]): boolean {
  return holdsAny([who, did, text, ...facts.flatMap(({ values }) => values)].map(textOf).join("\n"), terms);
}

/** Shows why a thing was found, when its title does not. */
export function excerptOf(item: Listed, terms: string[]): string | undefined {
  const hidden = terms.filter((term) => !folded(item.title).includes(term));
  const text = hidden.length > 0 ? textsOf(item).find((one) => holdsAny(one, hidden)) : undefined;
  if (!text) return undefined;
  const match = placesOf(text, hidden)[0]?.[0] ?? 0;
  const start = Math.max(0, match - CHARS_BEFORE_MATCH);
  const end = start + EXCERPT_CHARS;
  return `${start > 0 ? "…" : ""}${text.slice(start, end).toWellFormed()}${end < text.length ? "…" : ""}`;
}

/** The matches are at the odd places. */
export function splitAtMatches(text: string, terms: string[]): string[] {
  if (terms.length === 0) return [text];
  const parts: string[] = [];
  let done = 0;
  for (const [start, end] of placesOf(text, terms)) {
    // Two matches may fall in one letter, as in "ß".
    if (start < done) continue;
    parts.push(text.slice(done, start), text.slice(start, end));
    done = end;
  }
  return [...parts, text.slice(done)];
}
