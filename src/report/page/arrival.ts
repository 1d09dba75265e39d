// Where a reader lands: at the top of a new view, at what a link points to, or where they were when they left.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Address } from "./address.ts";

/** It is kept with the step in the browser's history. */
interface ReadingPosition {
  scroll: number;
  /** Which of the view's links had the focus, or -1. */
  link: number;
}

export function heading(): HTMLElement | null {
  return document.querySelector("h1");
}

export function isTyping(): boolean {
  return document.activeElement?.matches("input, select") ?? false;
}

function links(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>("main a")];
}

/** Keeps the place in the view that is drawn now, until the function that it returns is called. */
function keepPlace(): () => void {
  const drawn = location.hash;
  function save(): void {
    // The address changes a moment before its view is drawn.
    if (location.hash !== drawn) return;
    const place: ReadingPosition = { scroll: scrollY, link: links().indexOf(document.activeElement as HTMLElement) };
    history.replaceState(place, "");
  }
  const listening = new AbortController();
  for (const type of ["click", "scrollend"]) addEventListener(type, save, { signal: listening.signal });
  return () => listening.abort();
}

/** After a link is followed, a keyboard or a screen reader goes on from the new heading, as on a new page. */
export function useArrival(address: Address, workspace: string): void {
  const shown = useRef<string | undefined>(undefined);
  useLayoutEffect(() => {
    const { view, id, filters: { page, entry, need } } = address;
    const [before, now] = [shown.current, JSON.stringify([view, id, page, entry, need])];
    shown.current = now;
    document.title = `${heading()?.textContent} · ${workspace}`;
    // The browser would scroll before the view is drawn, when the page may be too short.
    history.scrollRestoration = "manual";
    const place: ReadingPosition | null = history.state;
    if (place) {
      if (before !== undefined && !isTyping()) (links()[place.link] ?? heading())?.focus({ preventScroll: true });
      scrollTo(0, place.scroll);
    } else if (now !== before) {
      if (before !== undefined && !isTyping()) {
        scrollTo(0, 0);
        heading()?.focus();
      }
      const target = document.querySelector<HTMLElement>("main li[aria-current]");
      target?.focus();
      if (id !== undefined) (target ?? document.querySelector("main mark"))?.scrollIntoView({ block: "center" });
    }
    return keepPlace();
  }, [address]);
}
