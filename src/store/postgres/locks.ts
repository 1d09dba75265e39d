import { type Kysely, sql } from "kysely";
import { sleep } from "../../platform/clock.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Tables } from "../tables.ts";
import { POOL_SIZE } from "./pool.ts";

/** The other connections stay free for calls that need none of the locks that are taken. */
const MAX_WAITING_CONNECTIONS = POOL_SIZE / 2;
const PAUSE_MS = 50;

/** Ends a transaction, so that it waits for its turn without holding a connection. */
export class LockTaken extends Refusal {
  constructor(readonly turn: () => Promise<unknown>) {
    super("STORE_BUSY", "PostgreSQL: another transaction holds a lock that this call needs");
  }
}

/** One process's locks. They are advisory, because a stream that does not exist yet has no row to lock. */
export class Locks {
  /** For each key that a connection is waiting for, the end of that wait. */
  readonly #waits = new Map<string, Promise<unknown>>();

  /** Holds the key until the transaction ends. */
  async take(db: Kysely<Tables>, key: string): Promise<void> {
    const lock = sql`hashtextextended(${key}, 0)`;
    const { rows } = await sql<{ won: boolean }>`select pg_try_advisory_xact_lock(${lock}) as won`.execute(db);
    if (rows[0]?.won) return;

    const earlierWait = this.#waits.get(key);
    if (earlierWait) throw new LockTaken(() => earlierWait);
    if (this.#waits.size >= MAX_WAITING_CONNECTIONS) throw new LockTaken(() => sleep(PAUSE_MS));
    const wait = sql`select pg_advisory_xact_lock(${lock})`.execute(db).finally(() => this.#waits.delete(key));
    this.#waits.set(key, Promise.allSettled([wait]));
    await wait;
  }
}
