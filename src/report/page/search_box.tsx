import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Long enough that a large file is not searched at every letter. */
const TYPING_PAUSE_MS = 150;

interface SearchBoxProps {
  query: string | undefined;
  onSearch(query: string): void;
  id?: string;
  /** For a box with no label around it. */
  label?: string;
}

export function SearchBox({ query = "", onSearch, id, label }: SearchBoxProps): VNode {
  const box = useRef<HTMLInputElement>(null);
  const waiting = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  // The address leads, except while it has still to catch up with the reader's typing.
  useLayoutEffect(() => {
    if (box.current && waiting.current === undefined) box.current.value = query;
  }, [query]);
  useLayoutEffect(() => () => clearTimeout(waiting.current), []);
  function searchSoon(): void {
    clearTimeout(waiting.current);
    waiting.current = setTimeout(() => {
      waiting.current = undefined;
      onSearch(box.current?.value ?? "");
    }, TYPING_PAUSE_MS);
  }
  return <input ref={box} id={id} type="search" aria-label={label} placeholder={label} onInput={searchSoon} />;
}
