// What the stop gate caught.
import type { VNode } from "preact";
import { isLink, keyOf } from "../model.ts";
import { type Address, hrefOf } from "./address.ts";
import { type Listed, useContents } from "./contents.ts";
import { pageOf, Pager } from "./paging.tsx";
import { Step } from "./story.tsx";

const TITLE = "What the stop gate caught";
const SHOWN_CATCHES = 3;
const PAGE_CATCHES = 100;

/** The latest of all, or of those that concern one agent or check. */
export function LatestCatches({ about }: { about?: Listed }): VNode | null {
  const { items, total, summary } = useContents().report.gate;
  const chosen = items.filter(({ who, facts = [] }) =>
    !about || [who, ...facts.flatMap(({ values }) => values)].filter(isLink).map(keyOf).includes(keyOf(about))
  );
  if (chosen.length === 0) return null;
  return (
    <section>
      <h2>{TITLE}</h2>
      {!about && <p>{summary}</p>}
      <ol class="catches">
        {chosen.slice(0, SHOWN_CATCHES).map((entry, place) => <Step key={place} entry={entry} />)}
      </ol>
      {chosen.length > SHOWN_CATCHES && (
        <p>
          <a href={hrefOf("gate")}>All {total.toLocaleString()} that it caught</a>
        </p>
      )}
    </section>
  );
}

export function GateView({ address }: { address: Address }): VNode {
  const { items, total, summary = "It has sent nobody back." } = useContents().report.gate;
  const page = pageOf(items, PAGE_CATCHES, address.filters.page);
  return (
    <>
      <h1 tabIndex={-1}>{TITLE}</h1>
      <p>{summary}</p>
      {total > items.length && (
        <p class="notice">
          Left out: the oldest {(total - items.length).toLocaleString()}. To get them, run{" "}
          <code>report --until WHEN</code>.
        </p>
      )}
      {total > 0 && <ol class="catches">{page.rows.map((entry, place) => <Step key={place} entry={entry} />)}</ol>}
      <Pager page={page} address={address} />
    </>
  );
}
