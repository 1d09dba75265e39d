// The one line of a receipt, such as `Packr-Checks: test=passed@5d41402abc4b2a76b971+weakened`.

const KEY = "Packr-Checks:";

export const DIGEST_CHARS = 20;

export interface ReceiptEntry {
  name: string;
  /** Any word, because a later release may know more states. */
  state: string;
  /** Absent if the files could not be known. */
  digest?: string;
  /** Such as `weakened` and `flaky`. */
  remarks: string[];
}

const ENTRY = String.raw`([\p{L}\p{N}][\p{L}\p{N}_.:-]{0,39})=([a-z]+)(?:@([0-9a-f]+))?((?:\+[a-z]+)*)`;

/** Entries may be parted by a line break, because editors and forges wrap the lines of a message. */
const RECEIPT = new RegExp(String.raw`${KEY}((?:[ \t]*(?:\r?\n[ \t>]*)?${ENTRY}){1,1000})`, "giu");

export function receiptLine(entries: ReceiptEntry[]): string {
  const words = entries.map(({ name, state, digest, remarks }) =>
    [`${name}=${state}${digest ? `@${digest}` : ""}`, ...remarks].join("+")
  );
  return [KEY, ...words].join(" ");
}

/** The entries of the last receipt in a text. */
export function lastReceiptIn(text: string): ReceiptEntry[] | undefined {
  const entries = text.matchAll(RECEIPT).toArray().at(-1)?.[1];
  return entries?.matchAll(new RegExp(ENTRY, "gu")).map(([, name = "", state = "", digest, remarks = ""]) => ({
    name,
    state,
    digest,
    remarks: remarks.split("+").slice(1),
  })).toArray();
}
