import { setImmediate } from "node:timers/promises";
import { Refusal } from "../../platform/refusal.ts";

const TURN_MS = 20;

/**
 * A scan shares its thread with the server, which must go on answering. This makes it take turns, and limits its time.
 */
export class ScanTimer {
  readonly #start = performance.now();
  #turnStart = this.#start;

  constructor(readonly limitSeconds: number = Infinity) {}

  /** Call between small steps. Lets other work run once a turn is used up, and refuses once the time limit is. */
  async yieldIfDue(): Promise<void> {
    const now = performance.now();
    if (now - this.#start >= this.limitSeconds * 1000) {
      throw new Refusal("SOURCE_UNAVAILABLE", `The scan did not finish within ${this.limitSeconds} seconds`);
    }
    if (now - this.#turnStart < TURN_MS) return;
    await setImmediate();
    this.#turnStart = performance.now();
  }
}
