// All that a reader has chosen is in the address, as #/KIND/ID?FILTERS. So it survives a reload, and can be sent on.
import { useEffect, useState } from "preact/hooks";
import { type Kind, KINDS } from "../model.ts";

export type View = "overview" | "attention" | "gate" | "search" | Kind;

export type Filters = Partial<
  Record<"q" | "state" | "project" | "label" | "with" | "order" | "page" | "entry" | "need", string>
>;

export interface Address {
  view: View;
  id?: string;
  filters: Filters;
}

const VIEWS: readonly View[] = ["overview", "attention", "gate", "search", ...KINDS];

export function hrefOf(view: View, filters: Filters = {}, id?: string): string {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value)).toString();
  return `#/${view}${id === undefined ? "" : `/${encodeURIComponent(id)}`}${query && `?${query}`}`;
}

function currentAddress(): Address {
  const [, name, id, query] = /^#\/([a-z]+)(?:\/([^?]+))?(?:\?(.*))?$/.exec(location.hash) ?? [];
  // Unlike decodeURIComponent, this does not throw on an address that was cut short.
  const decodedId = id && new URLSearchParams(`id=${id}`).get("id");
  return {
    view: VIEWS.find((view) => view === name) ?? "overview",
    id: decodedId || undefined,
    filters: Object.fromEntries(new URLSearchParams(query)),
  };
}

export function useAddress(): Address {
  const [address, setAddress] = useState(currentAddress);
  useEffect(() => {
    const follow = (): void => setAddress(currentAddress());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return address;
}

/** It goes back to the first page, and adds no step to the browser's history. */
export function changeFilters(changes: Filters): void {
  const { view, id, filters } = currentAddress();
  location.replace(hrefOf(view, { ...filters, page: undefined, ...changes }, id));
}
