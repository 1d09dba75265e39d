import type { AgentEvent } from "../../workflows/agents/agent_stream.ts";
import { type CheckInBucket, DIMENSIONS } from "../model.ts";

const MAX_BUCKETS = 100;

/**
 * Groups check-ins into few enough buckets to chart. Each keeps its worst risk and its halts, which a mean would hide.
 */
export class CheckInSeries {
  readonly buckets: CheckInBucket[] = [];
  readonly #bucketSize: number;
  #checkIns = 0;
  /** Halts that preceded every check-in, which are marked on the first. */
  #earlyHalts = 0;

  constructor(totalCheckIns: number) {
    this.#bucketSize = Math.ceil(totalCheckIns / MAX_BUCKETS);
  }

  add(event: AgentEvent): void {
    if (event.kind === "halted" || (event.kind === "onboarded" && event.inherited)) {
      const last = this.buckets.at(-1);
      if (last) last.halts++;
      else this.#earlyHalts++;
    }
    if (event.kind !== "check_in" || !event.told) return;
    const { metrics } = event.told;
    const bucket = this.#bucketWithRoom();
    this.#checkIns++;
    bucket.count++;
    for (const name of DIMENSIONS) bucket[name] += (metrics[name] - bucket[name]) / bucket.count;
    bucket.worst_risk = Math.max(bucket.worst_risk, metrics.risk_score);
  }

  #bucketWithRoom(): CheckInBucket {
    const last = this.buckets.at(-1);
    if (last && last.count < this.#bucketSize) return last;
    const halts = last ? 0 : this.#earlyHalts;
    const bucket = { first: this.#checkIns + 1, count: 0, E: 0, I: 0, S: 0, V: 0, worst_risk: 0, halts };
    this.buckets.push(bucket);
    return bucket;
  }
}
