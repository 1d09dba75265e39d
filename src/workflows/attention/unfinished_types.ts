import type { Transaction } from "../../store/store.ts";

/** Work of another group that was started and never settled. */
export interface Unfinished {
  kind: "open_begin" | "uncertain_operation";
  /** The mission's ID, or the operation's reference. */
  id: string;
  owner?: string;
  /** Unix seconds. */
  since: number;
  /** True when it is known to be running no longer. */
  abandoned: boolean;
  next_action: string;
}

export type FindUnfinished = (tx: Transaction) => Promise<Unfinished[]>;
