// Every word has to be somewhere in a thing, in any case. Words in double quotes have to be together.
import { type Entry, isLink, type Link, valuesIn } from "../model.ts";
import type { Listed } from "./contents.ts";

const CHARS_BEFORE_MATCH = 50;
const EXCERPT_CHARS = 200;

const textOf = (value: string | Link): string => isLink(value) ? value.name : value;
const folded = (text: string): string => text.normalize().toLowerCase();

export function termsOf(query = ""): string[] {
  return [...folded(query).matchAll(/"([^"]+)"|[^\s"]+/g)].map(([word, phrase]) => phrase ?? word);
}

export function holdsAny(text: string, terms: string[]): boolean {
  return terms.some((term) => folded(text).includes(term));
}

function textsOf(item: Listed): string[] {
  return [...valuesIn(item).map(textOf), ...item.story.map(({ did }) => did)];
}

const haystacks = new WeakMap<Listed, string>();

export function matches(item: Listed, terms: string[]): boolean {
  if (terms.length === 0) return true;
  const { id, title, state, project, labels = [] } = item;
  const haystack = haystacks.get(item) ?? folded([id, title, state, project, ...labels, ...textsOf(item)].join("\n"));
  haystacks.set(item, haystack);
  return terms.every((term) => haystack.includes(term));
}

export function entryMatches({ who, did, text = "", facts = [] }: Entry, terms: string[]): boolean {
  return holdsAny([who, did, text, ...facts.flatMap(({ values }) => values)].map(textOf).join("\n"), terms);
}

/** Shows why a thing was found, when its title does not. */
export function excerptOf(item: Listed, terms: string[]): string | undefined {
  const hidden = terms.filter((term) => !folded(item.title).includes(term));
  const text = hidden.length > 0 ? textsOf(item).find((one) => holdsAny(one, hidden)) : undefined;
  if (!text) return undefined;
  const match = Math.min(...hidden.map((term) => folded(text).indexOf(term)).filter((place) => place >= 0));
  const start = Math.max(0, match - CHARS_BEFORE_MATCH);
  const end = start + EXCERPT_CHARS;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}

/** The matches are at the odd places. */
export function splitAtMatches(text: string, terms: string[]): string[] {
  if (terms.length === 0) return [text];
  return text.split(new RegExp(`(${terms.map((term) => term.replace(/[^\w\s]/g, "\\$&")).join("|")})`, "i"));
}
