import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { chunksOf, readLines, TOO_LONG } from "../../src/platform/lines.ts";
import { SEED } from "../support/random.ts";

Deno.test("lines do not depend on how the bytes were chunked", async () => {
  const LIMIT = 6;
  const text = fc.string({ unit: fc.constantFrom("a", "b", "é", "\n", "\r"), maxLength: 60, size: "max" });
  await fc.assert(
    fc.asyncProperty(text, fc.integer({ min: 1, max: 20 }), async (text, chunkBytes) => {
      let rest = Buffer.from(text);
      const reader = {
        read(buffer) {
          const count = rest.copy(buffer, 0, 0, chunkBytes);
          rest = rest.subarray(count);
          return Promise.resolve(count || null);
        },
      };
      const expected = (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => line.replace(/\r?\n?$/, ""))
        .map((line) => Buffer.byteLength(line) > LIMIT ? TOO_LONG : line);
      const lines = await Array.fromAsync(
        readLines(chunksOf(reader), LIMIT),
        (line) => line === TOO_LONG ? line : line.toString(),
      );
      assert.deepEqual(lines, expected);
    }),
    { seed: SEED, numRuns: 1000 },
  );
});
