import type { VNode } from "preact";
import { type Address, hrefOf } from "./address.ts";

export interface Page<Row> {
  rows: Row[];
  /** Counted from 1. */
  number: number;
  pages: number;
}

/** A number that is out of range gives the nearest page. */
export function pageOf<Row>(all: Row[], size: number, wanted: string | number | undefined): Page<Row> {
  const pages = Math.max(1, Math.ceil(all.length / size));
  const number = Math.min(pages, Math.max(1, Math.floor(Number(wanted)) || 1));
  return { rows: all.slice((number - 1) * size, number * size), number, pages };
}

export function Pager({ page: { number, pages }, address }: { page: Page<unknown>; address: Address }): VNode | null {
  if (pages === 1) return null;
  const to = (page: number): string => hrefOf(address.view, { ...address.filters, page: `${page}` }, address.id);
  return (
    <nav class="pager" aria-label="Pages">
      {number > 2 && <a href={to(1)}>First</a>}
      {number > 1 && <a href={to(number - 1)}>Previous</a>}
      <span>Page {number} of {pages}</span>
      {number < pages && <a href={to(number + 1)}>Next</a>}
      {number < pages - 1 && <a href={to(pages)}>Last</a>}
    </nav>
  );
}
