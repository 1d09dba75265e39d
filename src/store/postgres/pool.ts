import type pg from "pg";

export const POOL_SIZE = 4;
const IDLE_MS = 10_000;
const QUEUE_TIMEOUT_MS = 5000;

/** The driver's own pool connects in one way to one host, and a URL may ask for several of each. */
export class Pool {
  readonly #dial: () => Promise<pg.Client>;
  /** Each with the timer that will close it. */
  readonly #idle = new Map<pg.Client, ReturnType<typeof setTimeout>>();
  /** Callers that wait for a place, oldest first. */
  readonly #queue = new Set<() => void>();
  #placesTaken = 0;
  #closed = false;

  constructor(dial: () => Promise<pg.Client>) {
    this.#dial = dial;
  }

  #takePlace(): Promise<void> {
    if (this.#placesTaken < POOL_SIZE) {
      this.#placesTaken++;
      return Promise.resolve();
    }
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#queue.delete(admit);
        reject(new Error(`no connection came free within ${QUEUE_TIMEOUT_MS} ms`));
      }, QUEUE_TIMEOUT_MS);
      const admit = (): void => {
        clearTimeout(timer);
        this.#queue.delete(admit);
        resolve();
      };
      this.#queue.add(admit);
    });
  }

  #passPlaceOn(): void {
    const [admitNext] = this.#queue;
    if (admitNext) admitNext();
    else this.#placesTaken--;
  }

  #forget(client: pg.Client): void {
    clearTimeout(this.#idle.get(client));
    this.#idle.delete(client);
  }

  /** Does not wait, because a server that has vanished never says goodbye. */
  #discard(client: pg.Client): void {
    this.#forget(client);
    void client.end();
  }

  async acquire(): Promise<pg.Client> {
    await this.#takePlace();
    // The one used last, so that the others grow idle and close.
    const idle = [...this.#idle.keys()].at(-1);
    if (idle) {
      this.#forget(idle);
      return idle;
    }
    try {
      const client = await this.#dial();
      return client.on("error", () => this.#idle.has(client) && this.#discard(client));
    } catch (error) {
      this.#passPlaceOn();
      throw error;
    }
  }

  release(client: pg.Client, broken: boolean): void {
    if (broken || this.#closed) this.#discard(client);
    else this.#idle.set(client, setTimeout(() => this.#discard(client), IDLE_MS));
    this.#passPlaceOn();
  }

  /** A connection that is in use closes when it is released. */
  close(): void {
    this.#closed = true;
    for (const client of [...this.#idle.keys()]) this.#discard(client);
  }
}
