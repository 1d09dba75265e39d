import type { StreamKind } from "./fold.ts";
import type { Transaction } from "./store.ts";

/** Something wrong outside the streams: in a table that is derived from them, or in the database's own structure. */
export interface TableFault {
  table: string;
  problem: string;
}

/** A table that holds nothing but what the states of one kind of stream give, kept so that they can be queried. */
export interface DerivedTable<State> {
  name: string;
  source: StreamKind<State, never>;
  /** Leaves the table in place and empty, even if it was missing. */
  clear(tx: Transaction): Promise<void>;
  /** Stores what one stream gives, in place of what it gave before. */
  put(tx: Transaction, stream: { id: string; state: State }): Promise<void>;
  /** The ID of every source stream, in the order in which to put them into an empty table. */
  fillingOrder(tx: Transaction): Promise<string[]>;
  /** Each way in which the table differs from what the states give. */
  problems(tx: Transaction): AsyncIterable<string>;
}

/** For code that treats every derived table alike. */
export type AnyDerivedTable = DerivedTable<unknown>;
