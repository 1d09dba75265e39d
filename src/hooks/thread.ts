// The server's door to the engine. The engine runs on a thread of its own, because reading a project's files takes up to
// seconds without a pause, and would stall every tool call meanwhile.
import type { Location } from "../config/setup.ts";
import type { HookHost } from "../hosts/hosts.ts";
import type { JsonObject } from "../platform/json.ts";
import type { Profile } from "../tools/profiles.ts";

/** Hosts wait 10 s. */
const ANSWER_WITHIN_MS = 8000;
const CLOSE_WITHIN_MS = 500;

export type Job =
  | { kind: "event"; host: HookHost; input: JsonObject }
  | { kind: "lost"; host: HookHost; session: string }
  | { kind: "close" };

export interface Order {
  id: number;
  job: Job;
  location: Location;
  profile: Profile;
  /** In milliseconds since 1970, which both threads count alike. */
  until: number;
}

export type Outcome = { answer: JsonObject; failure?: undefined } | { failure: string };

export class HookThread {
  #worker?: Worker;
  #lastId = 0;
  readonly #waiting = new Map<number, (outcome: Outcome) => void>();

  constructor(private readonly location: Location, private readonly profile: Profile) {}

  /** It is started by the first event, so that a server which gets none pays nothing, and again after a crash. */
  #started(): Worker {
    if (this.#worker) return this.#worker;
    const worker = this.#worker = new Worker(Deno.mainModule, { type: "module" });
    worker.onmessage = ({ data: { id, outcome } }: MessageEvent<{ id: number; outcome: Outcome }>) => {
      this.#waiting.get(id)?.(outcome);
      this.#waiting.delete(id);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      this.#end("INTERNAL_ERROR: The thread that answers hooks has failed. The next event starts another.");
    };
    return worker;
  }

  #end(failure: string): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const settle of this.#waiting.values()) settle({ failure });
    this.#waiting.clear();
  }

  run(job: Job): Promise<Outcome> {
    const { location, profile } = this;
    const order: Order = { id: ++this.#lastId, job, location, profile, until: Date.now() + ANSWER_WITHIN_MS };
    return new Promise((resolve) => {
      this.#waiting.set(order.id, resolve);
      this.#started().postMessage(order);
    });
  }

  async close(): Promise<void> {
    if (!this.#worker) return;
    const timer = setTimeout(() => this.#end("The server is ending."), CLOSE_WITHIN_MS);
    await this.run({ kind: "close" });
    clearTimeout(timer);
  }
}
