import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { inProcess } from "./simulated_host.ts";

const SHORT_DEADLINE_MS = 300;

/** Holds the store's write lock as another process would. Sessions that use `deliver` go on if a hook gives up. */
export function lockableStore({ home, workspace }) {
  let holder;
  function unlock() {
    holder?.close();
    holder = undefined;
  }
  return {
    lock() {
      holder = new DatabaseSync(join(home, ".packr", "journal.db"));
      holder.exec("pragma busy_timeout = 10000; begin immediate");
    },
    unlock,
    async deliver(host, event) {
      if (!holder) return await inProcess(workspace)(host, event);
      try {
        return await inProcess(workspace, SHORT_DEADLINE_MS)(host, event);
      } catch (error) {
        if (error.code === "STORE_BUSY") return {};
        throw error;
      }
    },
    [Symbol.dispose]: unlock,
  };
}
