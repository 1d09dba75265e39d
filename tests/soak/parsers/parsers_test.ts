import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { seededRandom } from "../../../scripts/driver/random.ts";
import { SCALE, SEED } from "../../support/random.ts";
import { Inputs } from "./inputs.ts";
import { READERS } from "./readers.ts";

/** No measure of speed: at the largest size, a reader whose cost is the square of its input needs many minutes. */
const HANG_MS = 120_000;

class ReadingThread {
  #worker;

  #nextMessage() {
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        this[Symbol.dispose]();
        resolve("hung");
      }, HANG_MS);
      this.#worker.onmessage = ({ data }) => {
        clearTimeout(timer);
        resolve(data);
      };
    });
  }

  async outcomeOf(name, bytes) {
    if (!this.#worker) {
      this.#worker = new Worker(import.meta.resolve("./worker.ts"), { type: "module" });
      assert.equal(await this.#nextMessage(), "ready");
    }
    this.#worker.postMessage({ name, bytes: new Uint8Array(bytes) });
    return await this.#nextMessage();
  }

  [Symbol.dispose]() {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}

function* hostileInputs(samples, { maxBytes, onceFailed = [] }, random) {
  const inputs = new Inputs(samples, random);
  for (const input of onceFailed) yield Buffer.from(input);
  for (let count = 0; count < 10 * SCALE; count++) yield inputs.noise();
  for (let count = 0; count < 20 * SCALE; count++) yield inputs.mutation();
  for (let count = 0; count < 20 * SCALE; count++) yield inputs.retyped();
  for (let count = 0; count < 3 * SCALE; count++) yield inputs.swollen(16_384);
  for (let count = 0; count < Math.floor(SCALE / 5); count++) yield inputs.swollen(maxBytes);
}

function keep(bytes) {
  const path = Deno.makeTempFileSync({ prefix: "packr-input-" });
  Deno.writeFileSync(path, bytes);
  return path;
}

Deno.test("no input makes a parser crash or hang", async (test) => {
  const thread = new ReadingThread();
  const counts = { read: 0, refused: 0 };
  for (const [index, [name, reader]] of Object.entries(READERS).entries()) {
    await test.step(name, async () => {
      const samples = reader.samples().map((sample) => Buffer.from(sample));
      for (const sample of samples) assert.equal(await thread.outcomeOf(name, sample), "read");
      for (const bytes of hostileInputs(samples, reader, seededRandom(SEED + index))) {
        const outcome = await thread.outcomeOf(name, bytes);
        if (!(outcome in counts)) assert.fail(`On the input in ${keep(bytes)}, it ${outcome}`);
        counts[outcome]++;
      }
    });
  }
  thread[Symbol.dispose]();
  console.log(`${counts.read} inputs read, ${counts.refused} refused`);
});
