import { setImmediate } from "node:timers/promises";
import { Refusal } from "../../platform/refusal.ts";

const TURN_MS = 20;

/** Shares the thread with the server, which must go on answering, and ends a scan that outlasts its time. */
export class Pace {
  readonly #start = performance.now();
  #turnStart = this.#start;

  constructor(readonly seconds: number = Infinity) {}

  async breathe(): Promise<void> {
    const now = performance.now();
    if (now - this.#start >= this.seconds * 1000) {
      throw new Refusal("SOURCE_UNAVAILABLE", `The scan did not finish within ${this.seconds} seconds`);
    }
    if (now - this.#turnStart < TURN_MS) return;
    await setImmediate();
    this.#turnStart = performance.now();
  }
}
