// The small pieces that every view uses. Text goes in as text nodes, never as markup.
import { createContext, type VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import { type Fact, isLink, type Item, type Link } from "../model.ts";
import { hrefOf } from "./address.ts";
import { useContents } from "./contents.ts";
import { holdsAny, splitAtMatches } from "./search.ts";

const FOLDED_CHARS = 500;
const FOLDED_LINES = 8;

const TIME_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const EXACT_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "long" });

/** What is being searched for. */
export const TermsContext = createContext<string[]>([]);

export function Time({ at }: { at: number | undefined }): VNode | null {
  const date = new Date((at ?? NaN) * 1000);
  if (Number.isNaN(date.getTime())) return null;
  return <time dateTime={date.toISOString()} title={EXACT_FORMAT.format(date)}>{TIME_FORMAT.format(date)}</time>;
}

export function State({ item }: { item: Pick<Item, "state" | "tone"> }): VNode {
  return <span class={`state ${item.tone}`}>{item.state}</span>;
}

/** Somebody else's words. Their direction of writing does not spread to ours. */
export function Words({ text }: { text: string }): VNode {
  const parts = splitAtMatches(text, useContext(TermsContext));
  return <bdi>{parts.map((part, place) => place % 2 === 1 ? <mark key={place}>{part}</mark> : part)}</bdi>;
}

/** Long text is folded, unless it holds what is being searched for. */
export function LongWords({ text }: { text: string }): VNode {
  const terms = useContext(TermsContext);
  const [choice, setChoice] = useState<boolean>();
  const start = text.slice(0, FOLDED_CHARS).split("\n", FOLDED_LINES).join("\n");
  if (start.length === text.length) return <Words text={text} />;
  const isOpen = choice ?? holdsAny(text, terms);
  return (
    <>
      <Words text={isOpen ? text : `${start.toWellFormed()}…`} />{" "}
      <button type="button" class="plain" aria-expanded={isOpen} onClick={() => setChoice(!isOpen)}>
        {isOpen ? "Show less" : "Read all"}
      </button>
    </>
  );
}

/** An agent's name is in quotes, so that one called "a person" cannot pass for a person. */
export function Mention({ link }: { link: Link }): VNode {
  const target = useContents().find(link);
  const words = <Words text={link.words ?? target?.title ?? link.name} />;
  const name = target ? <a href={hrefOf(link.kind, { entry: link.entry }, link.id)}>{words}</a> : words;
  return <>{link.kind === "agents" ? <>“{name}”</> : name}{!target && " (not in this file)"}</>;
}

export function Facts({ facts }: { facts: Fact[] | undefined }): VNode | null {
  if (!facts?.length) return null;
  return (
    <dl class="facts">
      {facts.map(({ label, values }) => (
        <div key={label}>
          <dt>{label}</dt>
          {values.map((value, place) => (
            <dd key={place}>{isLink(value) ? <Mention link={value} /> : <LongWords text={value} />}</dd>
          ))}
        </div>
      ))}
    </dl>
  );
}
