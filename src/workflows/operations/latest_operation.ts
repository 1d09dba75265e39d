// An older copy of a record is whole, so nothing in it shows that it has forgotten what ran since. Each machine
// therefore notes its latest reservation beside the record, and makes no other while the record lacks that one.
import { markerNameOf } from "../../config/record_marks.ts";
import { commandFor, type Setup } from "../../config/setup.ts";
import { LocalFiles } from "../../config/state_directory.ts";
import { findOperation } from "../../domain/operations/journal.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Work } from "../../store/store.ts";

export class OlderRecord extends Refusal {
  constructor(setup: Setup, ref: string) {
    const restore = commandFor(setup, "journal", "restore", "FILE");
    const afresh = commandFor(setup, "journal", "start-afresh");
    const lack = `The record lacks the operation ${JSON.stringify(ref)}, which was reserved on this machine`;
    super("STORE_DAMAGED", `${lack}, so an older copy or a new record has taken its place`, {
      next_action: `Tell the administrator, who can put the newer one back, or restore it with: ${restore} . ` +
        `To go on with this record on purpose, in which what it lacks could run again: ${afresh}`,
    });
  }
}

function nameOf(setup: Setup): string {
  return `${markerNameOf(setup)}.latest`;
}

export function latestOperation(setup: Setup): string | undefined {
  return new LocalFiles(setup.root).read<string>(nameOf(setup));
}

/** Call it after the reservation is committed, and before the operation runs. */
export function noteLatestOperation(setup: Setup, ref: string): void {
  try {
    new LocalFiles(setup.root).write(nameOf(setup), ref);
  } catch {
    // The operation is reserved by now, and a failure here would leave it uncertain though it never ran.
  }
}

export function forgetLatestOperation(setup: Setup): void {
  new LocalFiles(setup.root).remove(nameOf(setup));
}

/**
 * Gives work that refuses an older record. Call it before the transaction begins, which would not see a reservation
 * that another process made and noted after that.
 */
export function olderRecordCheck(setup: Setup): Work<void> {
  const ref = latestOperation(setup);
  return async (tx) => {
    if (ref !== undefined && !await findOperation(tx, ref)) throw new OlderRecord(setup, ref);
  };
}
