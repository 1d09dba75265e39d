/** A repeatable stream of numbers from 0 up to 1 (the Park-Miller generator). */
export function seededRandom(seed: number): () => number {
  const MODULUS = 2_147_483_647;
  let state = Math.abs(seed) % (MODULUS - 1) + 1;
  return () => (state = state * 48_271 % MODULUS) / MODULUS;
}
