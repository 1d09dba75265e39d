export function unixSeconds(): number {
  return Date.now() / 1000;
}

export function isoTime(unixSeconds: number): string {
  return new Date(Math.round(unixSeconds * 1000)).toISOString();
}

/** The moment by which some work must be over, because whoever asked for it stops waiting. */
export class Deadline {
  readonly #end: number;

  constructor(fromNowMs: number) {
    this.#end = performance.now() + fromNowMs;
  }

  get remainingMs(): number {
    return Math.max(0, this.#end - performance.now());
  }

  get hasPassed(): boolean {
    return performance.now() >= this.#end;
  }

  /** For a part of the work, which may take this long at most. */
  within(milliseconds: number): Deadline {
    return new Deadline(Math.min(milliseconds, this.remainingMs));
  }
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
