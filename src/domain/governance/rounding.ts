/** Scores are compared and shown to three decimals, so that float error never tips one over a threshold. */
export function rounded(value: number): number {
  return Math.round(value * 1000) / 1000;
}
