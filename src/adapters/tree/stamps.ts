const FIELDS = 6;
export const BYTES_PER_STAMP = (FIELDS + 1) * Float64Array.BYTES_PER_ELEMENT;

function timeOf(date: Date | null): number {
  return date === null ? 0 : date.getTime();
}

/**
 * What the file system says of a folder's files, as one row of numbers each: as text they would cost more to load and
 * compare than the rest of a scan. A row's last number says whether it has settled (see clock.ts).
 */
export class Stamps {
  constructor(readonly rows: Float64Array) {}

  static blank(count: number): Stamps {
    return new Stamps(new Float64Array(count * (FIELDS + 1)));
  }

  /** The time of birth tells a replaced file from its predecessor, whose inode it often gets. */
  set(row: number, info: Deno.FileInfo): void {
    const { ctime, mtime, birthtime, ino, size, mode } = info;
    this.rows.set([timeOf(ctime), timeOf(mtime), timeOf(birthtime), ino ?? 0, size, mode ?? 0], row * (FIELDS + 1));
  }

  matches(row: number, info: Deno.FileInfo): boolean {
    const { rows } = this;
    const at = row * (FIELDS + 1);
    return rows[at] === timeOf(info.ctime) && rows[at + 1] === timeOf(info.mtime) &&
      rows[at + 2] === timeOf(info.birthtime) && rows[at + 3] === (info.ino ?? 0) && rows[at + 4] === info.size &&
      rows[at + 5] === (info.mode ?? 0);
  }

  isSettled(row: number): boolean {
    return this.rows[row * (FIELDS + 1) + FIELDS] === 1;
  }

  setSettled(row: number, settled: boolean): void {
    this.rows[row * (FIELDS + 1) + FIELDS] = Number(settled);
  }

  copy(row: number, from: Stamps, fromRow: number): void {
    this.rows.set(from.rows.subarray(fromRow * (FIELDS + 1), (fromRow + 1) * (FIELDS + 1)), row * (FIELDS + 1));
  }

  text(row: number): string {
    return this.rows.subarray(row * (FIELDS + 1), row * (FIELDS + 1) + FIELDS).join(":");
  }
}
