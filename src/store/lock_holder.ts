// A process that was stopped in the middle of a write keeps the store's lock until it goes on or ends.
import { IS_WINDOWS } from "../platform/program.ts";
import { commandLine } from "../platform/shell.ts";

const SEND_AGAIN = "Nothing was written; send the same call again.";

/** SQLite's locks are on the -shm file. */
function findHolderOf(path: string): string {
  if (IS_WINDOWS) return `search for ${path}-shm under Associated Handles in Resource Monitor, and end that process`;
  const list = commandLine({ command: "lsof", args: [`${path}-shm`] });
  return `${list} lists the processes that have the store, and ps -o pid,stat,command -p PID shows a stopped one ` +
    "as T. Continue it (kill -CONT PID) or end it";
}

const FIND_HOLDER_IN_POSTGRES = "select pid, client_addr, state, xact_start from pg_stat_activity where pid in " +
  "(select pid from pg_locks where granted and locktype = 'advisory') lists the holders, " +
  "and pg_terminate_backend(PID) ends one";

/** The next action for STORE_BUSY. `path` is that of an SQLite store, and undefined for PostgreSQL. */
export function adviceWhenBusy(path: string | undefined): string {
  const how = path === undefined ? FIND_HOLDER_IN_POSTGRES : findHolderOf(path);
  return `${SEND_AGAIN} If it lasts, a stopped process may hold the lock: ${how}.`;
}
