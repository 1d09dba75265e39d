import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { capitalised } from "../../platform/wording.ts";
import { type Entry, isLink } from "../model.ts";
import { type Address, changeFilters } from "./address.ts";
import type { Listed } from "./contents.ts";
import { EarlierEntries } from "./omissions.tsx";
import { pageOf, Pager } from "./paging.tsx";
import { Facts, LongWords, Mention, TermsContext, Time, Words } from "./parts.tsx";
import { entryMatches } from "./search.ts";

const PAGE_ENTRIES = 100;

/** These never end, so what happened last matters most. */
const KINDS_TOLD_BACKWARDS = ["agents", "checks"];

function Step({ entry: { at, tick, who, did, text, facts, tone } }: { entry: Entry }): VNode {
  return (
    <li class={tone}>
      <span class="faint when">{tick === undefined ? <Time at={at} /> : `tick ${tick}`}</span>
      <div>
        <p>
          {isLink(who) ? <Mention link={who} /> : <strong>{capitalised(who)}</strong>} <Words text={did} />
        </p>
        {text && (
          <blockquote>
            <LongWords text={text} />
          </blockquote>
        )}
        <Facts facts={facts} />
      </div>
    </li>
  );
}

export function Story({ item, address }: { item: Listed; address: Address }): VNode {
  const terms = useContext(TermsContext);
  const { order = KINDS_TOLD_BACKWARDS.includes(item.kind) ? "newest" : "oldest" } = address.filters;
  const numbered = [...item.story.entries()];
  if (order === "newest") numbered.reverse();
  // A reader who comes from a search is taken to the page that holds the match.
  const match = terms.length > 0 ? numbered.findIndex(([, entry]) => entryMatches(entry, terms)) : 0;
  const page = pageOf(numbered, PAGE_ENTRIES, address.filters.page ?? match / PAGE_ENTRIES + 1);
  return (
    <section>
      <h2>What happened</h2>
      {numbered.length > 1 && (
        <label class="aside">
          Order{" "}
          <select value={order} onChange={({ currentTarget }) => changeFilters({ order: currentTarget.value })}>
            <option value="oldest">Oldest first</option>
            <option value="newest">Newest first</option>
          </select>
        </label>
      )}
      <EarlierEntries kind={item.kind} count={item.earlier_entries} />
      {numbered.length === 0
        ? <p class="empty">Nothing happened in the time that this file covers.</p>
        : <ol class="story">{page.rows.map(([place, entry]) => <Step key={place} entry={entry} />)}</ol>}
      <Pager page={page} address={address} />
    </section>
  );
}
