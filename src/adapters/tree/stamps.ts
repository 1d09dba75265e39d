// What the file system says of a file without reading it, and when that can be trusted.
import { join } from "node:path";

const FIELDS = 6;
export const BYTES_PER_STAMP = (FIELDS + 1) * Float64Array.BYTES_PER_ELEMENT;

function timeOf(date: Date | null): number {
  return date === null ? 0 : date.getTime();
}

/**
 * What the file system says of a folder's files, as one row of numbers each: as text they would cost more to load and
 * compare than the rest of a scan. A row's last number says whether it has settled (see `Clock`).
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

  modifiedAtMs(row: number): number {
    return this.rows[row * (FIELDS + 1) + 1] ?? 0;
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
    const { rows } = this;
    const at = row * (FIELDS + 1);
    return `${rows[at]}:${rows[at + 1]}:${rows[at + 2]}:${rows[at + 3]}:${rows[at + 4]}:${rows[at + 5]}`;
  }
}

/** The longest tick of a file system in use, FAT's. Deno gives a change time in whole seconds on any. */
const TICK_MS = 2000;
/** How far the clock of a file system that we cannot ask may be from ours: more than any time zone. */
const MAX_SKEW_MS = 86_400_000;

/**
 * An edit in the same tick as the one before leaves a stamp as it was, which Git calls racily clean. So a stamp vouches
 * for what was read only if its tick had ended before the reading began. Such a stamp has settled.
 */
export class Clock {
  readonly #startedAt = Date.now();
  #probe: Deno.FileInfo | null | undefined;

  constructor(private readonly cacheDirectory: string | undefined, private readonly cacheSeenBy: number) {}

  /** Ask before reading. `isCached` says that the cache holds this same stamp. */
  hasSettled({ ctime, mtime, dev }: Deno.FileInfo, isCached: boolean): boolean {
    // Without a change time, an edit that restores the other time leaves no trace.
    if (!ctime?.getTime() || !mtime) return false;
    // A stamp that was seen over a tick ago is from an earlier tick, whatever the file system's clock shows.
    if (isCached && this.#startedAt - this.cacheSeenBy > TICK_MS) return true;
    return Math.max(ctime.getTime(), mtime.getTime()) + TICK_MS <= this.#timeOn(dev);
  }

  /** No later than the present by that device's clock. */
  #timeOn(device: number): number {
    if (this.#probe === undefined) this.#probe = this.#writeProbe();
    return this.#probe?.dev === device && this.#probe.mtime
      ? this.#probe.mtime.getTime()
      : this.#startedAt - MAX_SKEW_MS;
  }

  #writeProbe(): Deno.FileInfo | null {
    if (!this.cacheDirectory) return null;
    const path = join(this.cacheDirectory, "clock");
    try {
      Deno.writeTextFileSync(path, "\n", { mode: 0o600 });
      return Deno.statSync(path);
    } catch {
      return null;
    }
  }
}
