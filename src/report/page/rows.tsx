import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { keyOf } from "../model.ts";
import { hrefOf } from "./address.ts";
import type { Listed } from "./contents.ts";
import { State, TermsContext, Time, Words } from "./parts.tsx";
import { excerptOf } from "./search.ts";
import { KIND_WORDS } from "./wording.ts";

const TITLE_CHARS = 200;

/** The IDs of the other kinds are made by the program, and tell a reader nothing. */
const KINDS_WITH_TELLING_IDS = ["work", "operations"];

interface RowsProps {
  items: Listed[];
  /** The search that found them, which their pages then mark. */
  query?: string;
  withKind?: boolean;
}

function Row({ item, query, withKind }: Omit<RowsProps, "items"> & { item: Listed }): VNode {
  const { kind, id, title, project, labels = [] } = item;
  const excerpt = excerptOf(item, useContext(TermsContext));
  const about = [
    withKind && KIND_WORDS[kind].title,
    KINDS_WITH_TELLING_IDS.includes(kind) && id,
    project?.split(/[\\/]/).at(-1),
    ...labels,
  ];
  return (
    <li>
      <div>
        <a href={hrefOf(kind, { q: query }, id)}>
          <Words text={title.length > TITLE_CHARS ? `${title.slice(0, TITLE_CHARS).toWellFormed()}…` : title} />
        </a>
        <p class="faint">
          <Words text={about.filter(Boolean).join(" · ")} />
        </p>
        {excerpt && (
          <p class="excerpt">
            <Words text={excerpt} />
          </p>
        )}
      </div>
      <State item={item} />
      <span class="faint when">
        <Time at={item.at} />
      </span>
    </li>
  );
}

export function Rows({ items, ...options }: RowsProps): VNode | null {
  if (items.length === 0) return null;
  return <ul class="rows">{items.map((item) => <Row key={keyOf(item)} item={item} {...options} />)}</ul>;
}
