// The first page: what needs the reader, then what was done and on whose word.
import type { VNode } from "preact";
import { capitalised } from "../../platform/wording.ts";
import { KINDS } from "../model.ts";
import { hrefOf } from "./address.ts";
import { type Listed, useContents } from "./contents.ts";
import { LatestCatches } from "./gate.tsx";
import { NeedList, NeedsNotShown, NeedTiles, useNow } from "./needs.tsx";
import { Omissions } from "./omissions.tsx";
import { Rows } from "./rows.tsx";
import { KIND_WORDS } from "./wording.ts";

const SHOWN_NEEDS_PER_KIND = 3;
const SHOWN_ROWS = 6;

function latest(items: Listed[]): Listed[] {
  return items.toSorted((a, b) => (b.at ?? 0) - (a.at ?? 0)).slice(0, SHOWN_ROWS);
}

/** A count for each state, which leads to that list. */
function Tiles({ items }: { items: Listed[] }): VNode {
  const groups = [...Map.groupBy(items, ({ state }) => state)].sort(([a], [b]) => b.localeCompare(a));
  return (
    <ul class="tiles">
      {groups.map(([state, group]) => (
        <li key={state}>
          <a href={hrefOf(group[0]?.kind ?? "work", { state })} class={group[0]?.tone}>
            <strong>{group.length.toLocaleString()}</strong> {capitalised(state.replace("done, ", ""))}
          </a>
        </li>
      ))}
    </ul>
  );
}

function Group({ title, items }: { title: string; items: Listed[] }): VNode | null {
  if (items.length === 0) return null;
  return (
    <section>
      <h2>{title}</h2>
      <Tiles items={items} />
      <Rows items={latest(items)} />
    </section>
  );
}

export function Overview(): VNode {
  const contents = useContents();
  const { attention, sections } = contents.report;
  const needs = [...Map.groupBy(attention.items, ({ kind }) => kind).values()]
    .flatMap((ofKind) => ofKind.slice(0, SHOWN_NEEDS_PER_KIND));
  const work = contents.of("work");
  const done = work.filter((item) => item.done);
  const grave = (kind: "checks" | "knowledge"): Listed[] => contents.of(kind).filter(({ tone }) => tone === "bad");
  return (
    <>
      <h1 tabIndex={-1} class="unseen">Overview</h1>
      <Omissions kinds={KINDS} />
      <section>
        <h2>What needs you{useNow()}</h2>
        <NeedsNotShown />
        <NeedTiles />
        <NeedList needs={needs} />
        {attention.items.length > needs.length && (
          <p>
            These are the {SHOWN_NEEDS_PER_KIND} of each kind that have waited longest.{" "}
            <a href={hrefOf("attention")}>All {attention.items.length.toLocaleString()} that need you</a>
          </p>
        )}
      </section>
      <Group title="What was done, and on whose word" items={done} />
      {done.length === 0 && (
        <section>
          <h2>What was done, and on whose word</h2>
          <p class="empty">
            {sections.work.total === 0
              ? `There is no work yet. ${KIND_WORDS.work.howToBegin}`
              : "None of the work in this file is done."}
          </p>
        </section>
      )}
      <LatestCatches />
      <Group title="The rest of the work" items={work.filter((item) => !item.done)} />
      <Group title="Checks whose last run failed" items={grave("checks")} />
      <Group title="Open notes of high or critical severity" items={grave("knowledge")} />
    </>
  );
}
