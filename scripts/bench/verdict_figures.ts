import { seededRandom } from "../driver/random.ts";
import { percentile } from "./measure.ts";

export interface Judged {
  source: string;
  success: boolean;
  length: number;
  pausedAt: number;
}

const RESAMPLES = 2000;

function sum<Item>(items: Item[], of: (item: Item) => number): number {
  return items.reduce((total, item) => total + of(item), 0);
}

/** Successes paused, pooled; failures caught and failed-run steps saved, each the mean over sources. */
function measure(strata: Judged[][]): number[] {
  const paused = (runs: Judged[]): Judged[] => runs.filter(({ pausedAt }) => pausedAt >= 0);
  const successes = strata.flat().filter(({ success }) => success);
  const failures = strata.filter(([first]) => !first?.success);
  const saved = (runs: Judged[]): number =>
    sum(paused(runs), ({ length, pausedAt }) => length - pausedAt - 1) / sum(runs, ({ length }) => length);
  return [
    paused(successes).length / successes.length,
    sum(failures, (runs) => paused(runs).length / runs.length) / failures.length,
    sum(failures, saved) / failures.length,
  ];
}

/** Each figure with its 95% interval, from a bootstrap that resamples within each source and outcome. */
export function figuresOf(runs: Judged[]): string[] {
  const strata = [...Map.groupBy(runs, ({ source, success }) => `${success} ${source}`).values()];
  const random = seededRandom(1);
  const resampled = (stratum: Judged[]): Judged[] =>
    stratum.map(() => stratum[Math.floor(random() * stratum.length)] as Judged);
  const samples = Array.from({ length: RESAMPLES }, () => measure(strata.map(resampled)));
  const percent = (share: number): string => (100 * share).toFixed(1);
  return measure(strata).map((figure, column) => {
    const values = samples.map((sample) => sample[column] as number);
    const interval = `${percent(percentile(values, 0.025))}–${percent(percentile(values, 0.975))}`;
    return Number.isNaN(figure) ? "no such runs" : `${percent(figure)}% (${interval})`;
  });
}
