import type { Setup } from "../../config/setup.ts";
import type { Release } from "../../install/verification.ts";
import type { Store, Transaction } from "../../store/store.ts";
import type { ListedTool } from "../../tools/listing.ts";

/** What the adapter asks of the rest of the product, in the transaction that reserves an operation. */
export interface AdapterLinks {
  actorOf(tx: Transaction, proof: { client_session_id?: string }): Promise<{ uuid: string } | undefined>;
  /** Throws when the caller may not start work. */
  permit(tx: Transaction, actor: { uuid: string } | undefined, work: "operation"): Promise<void>;
}

export interface AdapterContext {
  links: AdapterLinks;
  store: Store;
  setup: Setup;
  release: Release | undefined;
  offered: readonly ListedTool[];
}
