// The things of one kind, or of all kinds for a search, with filters.
import type { VNode } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { keyOf, type Kind, KINDS } from "../model.ts";
import { type Address, changeFilters, type Filters, hrefOf } from "./address.ts";
import { type Contents, type Listed, useContents } from "./contents.ts";
import { Omissions } from "./omissions.tsx";
import { pageOf, Pager } from "./paging.tsx";
import { TermsContext, Words } from "./parts.tsx";
import { Rows } from "./rows.tsx";
import { bestFirst, matches } from "./search.ts";
import { SearchBox } from "./search_box.tsx";
import { counted, KIND_WORDS } from "./wording.ts";

const PAGE_ROWS = 50;

const FACETS = [
  { name: "state", label: "State", valuesOf: ({ state }: Listed) => [state] },
  { name: "project", label: "Project", valuesOf: ({ project }: Listed) => project ? [project] : [] },
  { name: "label", label: "Label", valuesOf: ({ labels }: Listed) => labels ?? [] },
] as const;

type Facet = typeof FACETS[number];

function passes(item: Listed, filters: Filters, except?: Facet): boolean {
  return FACETS.every((facet) => {
    const wanted = filters[facet.name];
    return facet === except || !wanted || facet.valuesOf(item).includes(wanted);
  });
}

/** Each choice says how many things it would leave. */
function FacetChoice({ facet, found, filters }: { facet: Facet; found: Listed[]; filters: Filters }): VNode | null {
  const chosen = filters[facet.name] ?? "";
  const counts = new Map<string, number>(chosen ? [[chosen, 0]] : []);
  for (const value of found.filter((item) => passes(item, filters, facet)).flatMap(facet.valuesOf)) {
    counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  if (counts.size === 0) return null;
  return (
    <label>
      {facet.label}
      <select value={chosen} onChange={({ currentTarget }) => changeFilters({ [facet.name]: currentTarget.value })}>
        <option value="">Any</option>
        {[...counts].sort(([a], [b]) => a.localeCompare(b)).map(([value, count]) => (
          <option key={value} value={value}>{value} ({count.toLocaleString()})</option>
        ))}
      </select>
    </label>
  );
}

function linkedTo({ all }: Contents, filters: Filters): Listed | undefined {
  return filters.with ? all.find((item) => keyOf(item) === filters.with) : undefined;
}

function NoneOfKind({ kind }: { kind: Kind }): VNode {
  const { many, howToBegin } = KIND_WORDS[kind];
  const { total } = useContents().report.sections[kind];
  const words = total === 0
    ? `There are no ${many} yet. ${howToBegin}`
    : `This file has none of the ${many}. The record has ${total.toLocaleString()}.`;
  return <p class="empty">{words}</p>;
}

/** Without a kind, it is the search of everything. */
export function ListView({ kind, address }: { kind?: Kind; address: Address }): VNode {
  const contents = useContents();
  const terms = useContext(TermsContext);
  const { filters } = address;
  const linked = linkedTo(contents, filters);
  const all = kind ? contents.of(kind) : contents.all;
  const found = useMemo(() => {
    const among = linked ? contents.mentioning(linked).filter((item) => !kind || item.kind === kind) : all;
    return bestFirst(among.filter((item) => matches(item, terms)), terms);
  }, [kind, linked, terms]);
  const shown = found.filter((item) => passes(item, filters));
  const page = pageOf(shown, PAGE_ROWS, filters.page);
  const words = kind ? KIND_WORDS[kind] : { title: "Search", about: "", one: "thing", many: "things" };
  return (
    <>
      <h1 tabIndex={-1}>{words.title}</h1>
      {words.about && <p class="about">{words.about}</p>}
      <Omissions kinds={kind ? [kind] : KINDS} />
      {kind && all.length === 0 ? <NoneOfKind kind={kind} /> : (
        <>
          <div class="filters">
            {kind && (
              <label>
                Containing
                <SearchBox query={filters.q} onSearch={(q) => changeFilters({ q })} />
              </label>
            )}
            {FACETS.map((facet) => <FacetChoice key={facet.name} facet={facet} found={found} filters={filters} />)}
          </div>
          <p role="status" class="faint">
            {shown.length < all.length && `${shown.length.toLocaleString()} of `}
            {counted(all.length, words)}
            {linked && (
              <>
                , linked to <Words text={linked.title} />
              </>
            )}. {shown.length < all.length && <a href={hrefOf(address.view)}>Show all</a>}
          </p>
          <Rows items={page.rows} query={filters.q} withKind={!kind} />
          <Pager page={page} address={address} />
        </>
      )}
    </>
  );
}
