// What every engine offers, and the ways of waiting for one.
import type { Compilable, CompiledQuery, Kysely } from "kysely";
import { Deadline, sleep } from "../platform/clock.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Engine } from "./engine.ts";
import type { Tables } from "./tables.ts";

export interface Transaction extends Engine {
  db: Kysely<Tables>;
  /** Keeps other writers of this key waiting until the transaction ends. */
  lock(kind: string, id: string): Promise<void>;
  /** The store's time in Unix seconds. Read it after opening the stream, so that it is read under the lock. */
  now(): Promise<number>;
}

export type Work<Result> = (tx: Transaction) => Promise<Result>;

/**
 * Work must touch nothing but its transaction. It is run again after a conflict, and waiting on a socket, a model or a
 * person would hold its locks meanwhile.
 */
export interface Store {
  /** `deadline` ends the wait for a busy store. */
  read<Result>(work: Work<Result>, deadline?: Deadline): Promise<Result>;
  write<Result>(work: Work<Result>, deadline?: Deadline): Promise<Result>;
  /** Wipes from the engine's files whatever was overwritten or deleted. Writers wait meanwhile. */
  purge(): Promise<void>;
  close(): Promise<void>;
}

/**
 * A query that every write makes. Building its SQL costs more than SQLite takes to run it, and is done while other
 * writers wait, so it is built once for each engine.
 *
 * `build` is given each value's name in place of the value. So it must only pass the values on, and bind no others.
 */
export function compiledOnce<Values extends object, Row>(
  build: (db: Kysely<Tables>, values: Values) => Compilable<Row>,
): (tx: Transaction, values: Values) => Promise<Row[]> {
  // Each engine has a key type of its own, which all its transactions share.
  const byEngine = new WeakMap<Transaction["keyType"], CompiledQuery<Row>>();
  return async ({ db, keyType }, values) => {
    let query = byEngine.get(keyType);
    if (!query) {
      query = build(db, Object.fromEntries(Object.keys(values).map((name) => [name, name])) as Values).compile();
      const isNamed = (name: unknown): boolean => typeof name === "string" && Object.hasOwn(values, name);
      if (!query.parameters.every(isNamed)) throw new Error(`A value has no name in: ${query.sql}`);
      byEngine.set(keyType, query);
    }
    const parameters = query.parameters.map((name) => values[name as keyof Values]);
    return (await db.executeQuery<Row>({ ...query, parameters })).rows;
  };
}

/** Opens on first use, so that start-up does not wait for the store, and opens again after a failure. */
export function lazyStore(open: () => Promise<Store>): Store {
  let opening: Promise<Store> | undefined;
  const opened = (): Promise<Store> =>
    opening ??= open().catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
  return {
    read: async (work, deadline) => (await opened()).read(work, deadline),
    write: async (work, deadline) => (await opened()).write(work, deadline),
    purge: async () => (await opened()).purge(),
    async close() {
      // A store that failed to open has nothing to close, and its caller has had the error.
      const store = await opening?.catch(() => undefined);
      await store?.close();
    },
  };
}

const BUSY_DEADLINE_MS = 15_000;
const MAX_RETRY_PAUSE_MS = 4;
const COMMIT_GRACE_MS = 250;

/**
 * Tries again while the store is busy, or another writer got in first. The jitter keeps processes that collided once
 * from colliding again.
 */
export async function untilFree<Result>(
  attempt: () => Promise<Result>,
  deadline: Deadline = new Deadline(BUSY_DEADLINE_MS),
): Promise<Result> {
  while (true) {
    try {
      return await attempt();
    } catch (error) {
      const isBusy = error instanceof Refusal && error.code === "STORE_BUSY";
      if (!isBusy || deadline.hasPassed) throw error;
    }
    await sleep(Math.random() * MAX_RETRY_PAUSE_MS);
  }
}

/**
 * Runs one transaction for a caller that stops waiting at the deadline. It is refused by then even if the store hangs,
 * and work that was given up is rolled back when it does get through. A commit that has begun is waited for a
 * little longer, and may still take effect after it is refused.
 */
export function transactBy<Result>(
  deadline: Deadline,
  store: Store,
  mode: "read" | "write",
  work: Work<Result>,
): Promise<Result> {
  const late = (): Refusal => new Refusal("STORE_BUSY", "The store did not answer in time");
  let stage: "working" | "committing" | "given up" = "working";
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  const giveUp = (): void => {
    stage = "given up";
    reject(late());
  };
  let timer = setTimeout(() => {
    if (stage === "committing") timer = setTimeout(giveUp, COMMIT_GRACE_MS);
    else giveUp();
  }, deadline.remainingMs);
  store[mode](async (tx) => {
    const result = await work(tx);
    // SQLite answers without leaving the event loop, so the timer may not have had its turn.
    if (stage === "given up" || deadline.hasPassed) throw late();
    stage = "committing";
    return result;
  }, deadline).finally(() => clearTimeout(timer)).then(resolve, reject);
  return promise;
}
