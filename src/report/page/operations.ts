import { type Content, markup } from "./markup.ts";
import type { Excerpt, OperationReport } from "../model.ts";
import { emptyNotice, leftOutNotice, timeline } from "./parts.ts";

export function operationsSection(operations: Excerpt<OperationReport>): Content {
  if (operations.total === 0) {
    return emptyNotice("No operations yet. Each adapter call in a registered workspace is reserved and listed here.");
  }
  const entries = operations.items.map(({ ref, tool, reserved_at, by, status, detail }) => (
    { at: reserved_at, title: ref, status, text: detail ? `${tool}: ${detail}` : tool, by }
  ));
  return [markup`<article>${timeline(entries)}</article>`, leftOutNotice(operations, "more operation")];
}
