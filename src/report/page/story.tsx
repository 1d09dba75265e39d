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

/** `isTarget` says that the reader followed a link to this very entry. */
export function Step({ entry, isTarget }: { entry: Entry; isTarget?: boolean }): VNode {
  const { at, tick, who, did, text, facts, tone } = entry;
  return (
    <li class={tone} aria-current={isTarget || undefined} tabIndex={isTarget ? -1 : undefined}>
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
  const isTarget = ({ id }: Entry): boolean => id !== undefined && id === address.filters.entry;
  // A reader who comes from a link or a search is taken to the page that holds the entry.
  const match = numbered.findIndex(([, entry]) => isTarget(entry) || (terms.length > 0 && entryMatches(entry, terms)));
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
        : (
          <ol class="story">
            {page.rows.map(([place, entry]) => <Step key={place} entry={entry} isTarget={isTarget(entry)} />)}
          </ol>
        )}
      <Pager page={page} address={address} />
    </section>
  );
}
