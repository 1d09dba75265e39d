// The frame around every view: the search, the index, and where the keyboard's focus goes.
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { KINDS } from "../model.ts";
import { type Address, changeFilters, hrefOf, useAddress, type View } from "./address.ts";
import { useContents } from "./contents.ts";
import { DetailView } from "./detail.tsx";
import { ListView } from "./list.tsx";
import { AttentionView, ShellContext } from "./needs.tsx";
import { Narrowing } from "./omissions.tsx";
import { Overview } from "./overview.tsx";
import { TermsContext, Time, Words } from "./parts.tsx";
import { termsOf } from "./search.ts";
import { SearchBox } from "./search_box.tsx";
import { KIND_WORDS } from "./wording.ts";

const SEARCH_BOX_ID = "search";

function heading(): HTMLElement | null {
  return document.querySelector("h1");
}

function isTyping(): boolean {
  return document.activeElement?.matches("input, select") ?? false;
}

function focusSearchOnSlash(event: KeyboardEvent): void {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || isTyping()) return;
  event.preventDefault();
  document.getElementById(SEARCH_BOX_ID)?.focus();
}

/** After a link is followed, a keyboard or a screen reader goes on from the new heading, as on a new page. */
function useArrival({ view, id, filters }: Address, workspace: string): void {
  const isFirstView = useRef(true);
  useLayoutEffect(() => {
    document.title = `${heading()?.textContent} · ${workspace}`;
    if (!isFirstView.current && !isTyping()) {
      scrollTo(0, 0);
      heading()?.focus();
    }
    isFirstView.current = false;
    if (id !== undefined) document.querySelector("main mark")?.scrollIntoView({ block: "center" });
  }, [view, id, filters.page]);
}

function Index({ current }: { current: View }): VNode {
  const { attention, sections } = useContents().report;
  const tabs: { view: View; title: string; count?: number }[] = [
    { view: "overview", title: "Overview" },
    { view: "attention", title: "Needs you", count: attention.items.length },
    ...KINDS.map((view) => ({ view, title: KIND_WORDS[view].title, count: sections[view].items.length })),
  ];
  return (
    <nav aria-label="Sections">
      {tabs.map(({ view, title, count }) => (
        <a key={view} href={hrefOf(view)} aria-current={view === current ? "page" : undefined}>
          {title} {count !== undefined && <span class="count">{count.toLocaleString()}</span>}
        </a>
      ))}
    </nav>
  );
}

function CurrentView({ address }: { address: Address }): VNode {
  const { view, id } = address;
  if (view === "overview") return <Overview />;
  if (view === "attention") return <AttentionView address={address} />;
  if (view === "search") return <ListView address={address} />;
  if (id === undefined) return <ListView key={view} kind={view} address={address} />;
  return <DetailView key={`${view}/${id}`} kind={view} id={id} address={address} />;
}

export function App(): VNode {
  const { report } = useContents();
  const address = useAddress();
  const terms = useMemo(() => termsOf(address.filters.q), [address.filters.q]);
  const [shell, choose] = useState(report.shell);
  useArrival(address, report.workspace);
  useEffect(() => addEventListener("keydown", focusSearchOnSlash), []);
  const isSearching = address.view === "search";
  return (
    <>
      <header>
        <button type="button" class="skip" onClick={() => heading()?.focus()}>Skip to the content</button>
        <p>
          <strong>
            <Words text={report.workspace} />
          </strong>{" "}
          <span class="faint">
            as of <Time at={report.generated_at} />
          </span>
        </p>
        <div role="search">
          <SearchBox
            id={SEARCH_BOX_ID}
            label="Search everything"
            query={isSearching ? address.filters.q : ""}
            onSearch={(q) => isSearching ? changeFilters({ q }) : location.assign(hrefOf("search", { q }))}
          />
        </div>
        <Index current={address.view} />
      </header>
      <main>
        <Narrowing />
        <ShellContext.Provider value={{ shell, choose }}>
          <TermsContext.Provider value={terms}>
            <CurrentView address={address} />
          </TermsContext.Provider>
        </ShellContext.Provider>
      </main>
      <footer class="faint">
        Times are in your time zone, {new Intl.DateTimeFormat().resolvedOptions().timeZone}. Press <kbd>/</kbd>{" "}
        to search. This file does not update itself: run <code>report</code> again.
      </footer>
    </>
  );
}
