// Nothing is left out in silence.
import type { VNode } from "preact";
import type { Kind } from "../model.ts";
import { useContents } from "./contents.ts";
import { Time, Words } from "./parts.tsx";
import { counted, KIND_WORDS } from "./wording.ts";

export function Narrowing(): VNode | null {
  const { narrowed_to, as_it_stood_at } = useContents().report;
  if (narrowed_to.length === 0) return null;
  return (
    <p class="notice">
      This file is a part of the record, chosen with{" "}
      <code>
        <Words text={narrowed_to.join(" ")} />
      </code>. Run <code>report</code> without that for the rest.
      {as_it_stood_at !== undefined && (
        <>
          {" "}Everything is shown as it stood at <Time at={as_it_stood_at} />, but for what needs you now.
        </>
      )}
    </p>
  );
}

export function Omissions({ kinds }: { kinds: readonly Kind[] }): VNode {
  const { sections } = useContents().report;
  return (
    <>
      {kinds.filter((kind) => sections[kind].left_out > 0).map((kind) => (
        <p class="notice" key={kind}>
          Left out: the oldest {counted(sections[kind].left_out, KIND_WORDS[kind])}, because a file holds{" "}
          {sections[kind].max_megabytes} MB of them. To get them, run <code>report</code> with <code>--since</code> and
          {" "}
          <code>--until</code>, <code>--project</code> or <code>--mission</code>.
        </p>
      ))}
    </>
  );
}

export function EarlierEntries({ kind, count }: { kind: Kind; count: number | undefined }): VNode | null {
  if (!count) return null;
  const flags: Partial<Record<Kind, string>> = { work: "report --mission ID", knowledge: "journal export" };
  return (
    <p class="notice">
      Left out: {counted(count, { one: "earlier entry", many: "earlier entries" })}. To read on, run{" "}
      <code>{flags[kind] ?? "report --until WHEN"}</code>.
    </p>
  );
}
