// What a test runner says of its run at the end of its output.

export interface Counts {
  passed: number;
  failed: number;
  skipped: number;
}

export interface Summary {
  /**
   * - `passed`: the closing summary shows passes and no failure, and nothing before or after it shows one.
   * - `failed`: a test failed, or the tests did not compile or load.
   * - `empty`: no test ran in the whole run, or all were skipped.
   * - `unclear`: there is a summary, and it shows none of these for certain, as when a later step failed.
   */
  verdict: "passed" | "failed" | "empty" | "unclear";
  /** Of tests. Absent where the runner counts none, or the output may hold only some of them. */
  counts?: Counts;
  /** The runner's own closing words show the failure, so it is no text that a test printed. */
  closesWithFailure?: true;
  /** Something that is not the runner's follows the closing summary. */
  hasMoreAfter?: true;
}

/** How much of what was printed the output holds: all, its `end` as after `tail`, or any `pieces` as after `grep`. */
export type Extent = "all" | "end" | "pieces";

/** Undefined if the output shows nothing of a test run. With `pieces`, the verdict is never `passed` or `empty`. */
export function summaryIn(_output: string, _extent: Extent): Summary | undefined {
  return undefined;
}
