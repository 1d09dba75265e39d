// The frame around every view: the search, the index, and where the keyboard's focus goes.
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { KINDS } from "../model.ts";
import { type Address, hrefOf, useAddress, type View } from "./address.ts";
import { heading, isTyping, useArrival } from "./arrival.ts";
import { ShellContext } from "./commands.tsx";
import { useContents } from "./contents.ts";
import { DetailView } from "./detail.tsx";
import { GateView } from "./gate.tsx";
import { ListView } from "./list.tsx";
import { AttentionView } from "./needs.tsx";
import { Narrowing } from "./omissions.tsx";
import { Overview } from "./overview.tsx";
import { TermsContext, Time, Words } from "./parts.tsx";
import { termsOf } from "./search.ts";
import { SearchBox } from "./search_box.tsx";
import { KIND_WORDS } from "./wording.ts";

const SEARCH_BOX_ID = "search";

function focusSearchOnSlash(event: KeyboardEvent): void {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || isTyping()) return;
  event.preventDefault();
  document.getElementById(SEARCH_BOX_ID)?.focus();
}

function Index({ current }: { current: View }): VNode {
  const { attention, gate, sections } = useContents().report;
  const tabs: { view: View; title: string; count?: number }[] = [
    { view: "overview", title: "Overview" },
    { view: "attention", title: "Needs you", count: attention.kinds.reduce((sum, { count }) => sum + count, 0) },
    ...KINDS.map((view) => ({ view, title: KIND_WORDS[view].title, count: sections[view].items.length })),
  ];
  if (gate.total > 0) tabs.splice(2, 0, { view: "gate", title: "Caught", count: gate.total });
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
  if (view === "gate") return <GateView address={address} />;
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
            onSearch={(q) => location[isSearching ? "replace" : "assign"](hrefOf("search", { q }))}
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
