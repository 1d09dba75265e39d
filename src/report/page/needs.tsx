// What needs a person.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Need } from "../model.ts";
import { type Address, hrefOf } from "./address.ts";
import { Commands, ShellChoice } from "./commands.tsx";
import { useContents } from "./contents.ts";
import { pageOf, Pager } from "./paging.tsx";
import { LongWords, Time, Words } from "./parts.tsx";
import { counted } from "./wording.ts";

const PAGE_NEEDS = 50;

/** A count of each kind, which leads to its list. */
export function NeedTiles({ current }: { current?: string }): VNode | null {
  const { kinds } = useContents().report.attention;
  if (kinds.length === 0) return null;
  return (
    <ul class="tiles brief">
      {kinds.map(({ kind, title, count }) => (
        <li key={kind}>
          <a href={hrefOf("attention", { need: kind })} class="warning" aria-current={kind === current || undefined}>
            {title}: <strong>{count.toLocaleString()}</strong>
          </a>
        </li>
      ))}
    </ul>
  );
}

/** Needs are of the present, even in a file that shows all else as it stood before. */
export function useNow(): string {
  return useContents().report.as_it_stood_at === undefined ? "" : " now";
}

function NeedWords({ need: { title, summary, since, subject }, linked }: { need: Need; linked: boolean }): VNode {
  const contents = useContents();
  const item = linked ? contents.find(subject) : undefined;
  const said = contents.report.as_it_stood_at === undefined ? item?.said : undefined;
  return (
    <>
      <p>
        <strong>{item ? <a href={hrefOf(subject.kind, {}, subject.id)}>{title}</a> : title}</strong>{" "}
        {item?.kind === "operations" && (
          <>
            <code>
              <Words text={item.title} />
            </code>
            {" "}
          </>
        )}
        {since && (
          <span class="faint">
            since <Time at={since} />
          </span>
        )}
      </p>
      <p>
        <Words text={summary} />
      </p>
      {said && (
        <blockquote>
          <span class="faint">It last said:</span> <LongWords text={said.text} />
        </blockquote>
      )}
    </>
  );
}

export function NeedList({ needs, linked = true }: { needs: Need[]; linked?: boolean }): VNode | null {
  const [latest, setLatest] = useState<Need>();
  if (needs.length === 0) return null;
  return (
    <>
      <ShellChoice />
      <ul class="needs">
        {needs.map((need) => (
          <li key={`${need.kind} ${need.subject.id}`}>
            <NeedWords need={need} linked={linked} />
            <Commands commands={need.commands} isLatest={need === latest} onUse={() => setLatest(need)} />
          </li>
        ))}
      </ul>
    </>
  );
}

/** Says that all is well only if that is so of the whole record. */
export function NeedsNotShown(): VNode | null {
  const { attention: { items, total }, has_no_record } = useContents().report;
  if (has_no_record) return <p class="notice">There is no record in this workspace, so nothing is known.</p>;
  if (total === 0) return <p class="empty">Nothing needs you.</p>;
  if (total === items.length) return null;
  const more = counted(total - items.length, { one: "thing that needs you is", many: "things that need you are" });
  return (
    <p class="notice">
      {more} not in this file. The command <code>status</code> lists them all.
    </p>
  );
}

export function AttentionView({ address }: { address: Address }): VNode {
  const { need } = address.filters;
  const chosen = useContents().report.attention.items.filter(({ kind }) => !need || kind === need);
  const page = pageOf(chosen, PAGE_NEEDS, address.filters.page);
  return (
    <>
      <h1 tabIndex={-1}>What needs you{useNow()}</h1>
      <NeedsNotShown />
      <NeedTiles current={need} />
      {need && (
        <p>
          <a href={hrefOf("attention")}>Show every kind</a>
        </p>
      )}
      <NeedList needs={page.rows} />
      <Pager page={page} address={address} />
    </>
  );
}
