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
    purge: async () => (await opened()).purge(),
    async close() {
      // A store that failed to open has nothing to close, and its caller has had the error.
      const store = await opening?.catch(() => undefined);
      await store?.close();
    },
  };
}
