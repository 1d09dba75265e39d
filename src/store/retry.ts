import { sleep } from "../platform/clock.ts";
import { Refusal } from "../platform/refusal.ts";

const BUSY_DEADLINE_MS = 15_000;
const MAX_RETRY_PAUSE_MS = 4;

/**
 * Tries again while the store is busy, or another writer got in first. The jitter keeps processes that collided once
 * from colliding again.
 */
export async function untilFree<Result>(attempt: () => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + BUSY_DEADLINE_MS;
  while (true) {
    try {
      return await attempt();
    } catch (error) {
      const isBusy = error instanceof Refusal && error.code === "STORE_BUSY";
      if (!isBusy || performance.now() > deadline) throw error;
    }
    await sleep(Math.random() * MAX_RETRY_PAUSE_MS);
  }
}
