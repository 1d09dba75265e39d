import { refuseProblems } from "../platform/refusal.ts";
import { jsonBytes } from "../platform/text.ts";

/** Hosts reject a result of more than about 25,000 tokens. */
export const MAX_RESULT_BYTES = 48_000;

/** A page travels twice, as text and as structured content, and both copies together stay under the result limit. */
const PAGE_BYTES = 20_000;

/** The leading items that fit. The first is always kept, so that paging always advances. */
export function fitting<Item>(items: readonly Item[], maxBytes: number = PAGE_BYTES): Item[] {
  const kept: Item[] = [];
  let usedBytes = 0;
  for (const item of items) {
    // One more byte, for the comma between items.
    usedBytes += jsonBytes(item) + 1;
    if (usedBytes > maxBytes && kept.length > 0) break;
    kept.push(item);
  }
  return kept;
}

/** The number in a cursor that counts positions or entries. No cursor is the start. */
export function cursorNumber(cursor: string | undefined): number {
  if (cursor === undefined) return 0;
  if (/^\d{1,9}$/.test(cursor)) return Number(cursor);
  throw refuseProblems("INVALID_ARGUMENTS", [{ path: "cursor", message: "is not a next_cursor of this listing" }]);
}

/** Rows to ask a query for. One more than a page can hold, so that `page` can tell whether any remain. */
export const PAGE_QUERY_ROWS = 101;

/** One page of a listing, with a cursor if any of the items were left for the next. */
export function page<Item>(
  items: readonly Item[],
  cursorAfter: (last: Item) => string,
): { items: Item[]; next_cursor: string | undefined } {
  const kept = fitting(items.slice(0, PAGE_QUERY_ROWS - 1));
  const last = kept.at(-1);
  const hasMore = last !== undefined && kept.length < items.length;
  return { items: kept, next_cursor: hasMore ? cursorAfter(last) : undefined };
}
