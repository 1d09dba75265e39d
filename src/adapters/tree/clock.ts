import { join } from "node:path";
import { ensureDirectory } from "../../platform/private_files.ts";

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

  constructor(private readonly cacheDirectory: string | undefined, private readonly cacheSavedAt: number) {}

  /** Ask before reading. `isCached` says that the cache holds this same stamp. */
  hasSettled({ ctime, mtime, dev }: Deno.FileInfo, isCached: boolean): boolean {
    // Without a change time, an edit that restores the other time leaves no trace.
    if (!ctime?.getTime() || !mtime) return false;
    // A stamp that was seen over a tick ago is from an earlier tick, whatever the file system's clock shows.
    if (isCached && this.#startedAt - this.cacheSavedAt > TICK_MS) return true;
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
      ensureDirectory(this.cacheDirectory);
      Deno.writeTextFileSync(path, "\n", { mode: 0o600 });
      return Deno.statSync(path);
    } catch {
      return null;
    }
  }
}
