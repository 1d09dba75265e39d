export function percentile(samples: number[], fraction: number): number {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * fraction))] ?? NaN;
}

export async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Each contender's median. They take turns, so that a busy moment on the machine falls on all alike. */
export async function medianOf<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => Promise<number>>(contenders).map(([name, sample]) => ({
    name,
    sample,
    samples: [] as number[],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { sample, samples } of entries) samples.push(await sample());
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, percentile(samples, 0.5)])) as Record<
    Name,
    number
  >;
}

/** Median milliseconds for each piece of work. */
export function medians<Name extends string>(
  rounds: number,
  works: Record<Name, () => Promise<unknown>>,
): Promise<Record<Name, number>> {
  const timed = Object.entries<() => Promise<unknown>>(works).map(([name, work]) => [name, () => elapsedMs(work)]);
  return medianOf<Name>(rounds, Object.fromEntries(timed));
}

export function row(measure: string, ours: string, beside = "", ratio = ""): void {
  console.log(`| ${measure} | ${ours} | ${beside} | ${ratio} |`);
}

export function compare(measure: string, oursMs: number, peer: string, peerMs: number): void {
  const shown = (ms: number): string => `${ms.toFixed(ms < 10 ? 2 : 0)} ms`;
  const ratio = oursMs < peerMs / 10 ? `1/${Math.round(peerMs / oursMs)}` : (oursMs / peerMs).toFixed(2);
  row(measure, shown(oursMs), `${peer}: ${shown(peerMs)}`, ratio);
}
