import type { Store } from "./store.ts";

/** Opens on first use, so that start-up does not wait for the store, and opens again after a failure. */
export function lazyStore(open: () => Promise<Store>): Store {
  let opening: Promise<Store> | undefined;
  const opened = (): Promise<Store> =>
    opening ??= open().catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
  return {
    read: async (work) => (await opened()).read(work),
    write: async (work) => (await opened()).write(work),
    close: async () => await (await opening?.catch(() => undefined))?.close(),
  };
}
