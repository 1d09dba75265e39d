// One thing's page: where it stands, what it needs, what links to it, and its story.
import type { VNode } from "preact";
import { type Fact, keyOf, type Kind } from "../model.ts";
import { type Address, hrefOf } from "./address.ts";
import { type Listed, useContents } from "./contents.ts";
import { LatestCatches } from "./gate.tsx";
import { AgentMeasures } from "./measures.tsx";
import { NeedList, useNow } from "./needs.tsx";
import { Facts, LongWords, State, Time, Words } from "./parts.tsx";
import { Rows } from "./rows.tsx";
import { Story } from "./story.tsx";
import { counted, KIND_WORDS } from "./wording.ts";

const SHOWN_PER_KIND = 3;

function Linked({ item }: { item: Listed }): VNode | null {
  const groups = [...Map.groupBy(useContents().mentioning(item), ({ kind }) => kind)];
  if (groups.length === 0) return null;
  return (
    <section>
      <h2>Linked to it</h2>
      <Rows items={groups.flatMap(([, group]) => group.slice(0, SHOWN_PER_KIND))} withKind />
      {groups.filter(([, group]) => group.length > SHOWN_PER_KIND).map(([kind, group]) => (
        <p key={kind}>
          <a href={hrefOf(kind, { with: keyOf(item) })}>All {counted(group.length, KIND_WORDS[kind])}</a>
        </p>
      ))}
    </section>
  );
}

function Absent({ kind, id }: { kind: Kind; id: string }): VNode {
  return (
    <>
      <h1 tabIndex={-1}>Not in this file</h1>
      <p>
        No {KIND_WORDS[kind].one} here has the ID{" "}
        <code>
          <Words text={id} />
        </code>. See <a href={hrefOf(kind)}>the {KIND_WORDS[kind].many} that are</a>.
      </p>
    </>
  );
}

export function DetailView({ kind, id, address }: { kind: Kind; id: string; address: Address }): VNode {
  const contents = useContents();
  const now = useNow();
  const item = contents.find({ kind, id });
  if (!item) return <Absent kind={kind} id={id} />;
  const needs = contents.report.attention.items.filter(({ subject }) => keyOf(subject) === keyOf(item));
  const common: Fact[] = [
    { label: "Project", values: item.project ? [item.project] : [] },
    { label: "Labels", values: item.labels ? [item.labels.join(", ")] : [] },
    { label: "ID", values: [id] },
  ];
  return (
    <>
      <h1 tabIndex={-1}>
        <Words text={item.title} />
      </h1>
      <p>
        <State item={item} />{" "}
        <span class="faint">
          <Time at={item.at} />
        </span>
      </p>
      {kind === "checks" && <p class="about">{KIND_WORDS.checks.about}</p>}
      {item.said && (
        <figure class="said">
          <figcaption class="faint">
            What it last said, <Time at={item.said.at} />
          </figcaption>
          <blockquote>
            <LongWords text={item.said.text} />
          </blockquote>
        </figure>
      )}
      <div class="card">
        <Facts facts={[...item.facts, ...common.filter(({ values }) => values.length > 0)]} />
      </div>
      {needs.length > 0 && (
        <section>
          <h2>It needs you{now}</h2>
          <NeedList needs={needs} linked={false} />
        </section>
      )}
      <LatestCatches about={item} />
      <Story item={item} address={address} />
      {item.measures && <AgentMeasures measures={item.measures} />}
      <Linked item={item} />
    </>
  );
}
