export function percentile(samples: number[], fraction: number): number {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * fraction))] ?? NaN;
}

export async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Median milliseconds per contender. They take turns, so that a busy moment on the machine falls on all alike. */
export async function medians<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<unknown>>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => Promise<unknown>>(contenders).map(([name, work]) => ({
    name,
    work,
    samples: [] as number[],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { work, samples } of entries) samples.push(await elapsedMs(work));
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, percentile(samples, 0.5)])) as Record<
    Name,
    number
  >;
}

export function compare(measure: string, oursMs: number, peer: string, peerMs: number): void {
  console.log(
    `| ${measure} | ${oursMs.toFixed(2)} ms | ${peer}: ${peerMs.toFixed(2)} ms | ${(oursMs / peerMs).toFixed(2)} |`,
  );
}
