import type { Kysely } from "kysely";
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
  read<Result>(work: Work<Result>): Promise<Result>;
  write<Result>(work: Work<Result>): Promise<Result>;
  /** Wipes from the engine's files whatever was overwritten or deleted. Writers wait meanwhile. */
  purge(): Promise<void>;
  close(): Promise<void>;
}
