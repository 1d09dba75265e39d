import assert from "node:assert/strict";
import * as fc from "fast-check";
import { folded, placesOf } from "../../src/report/page/folding.ts";
import { SEED } from "../support/random.ts";

const PLAIN = {
  "ü": "u",
  "u\u0308": "u",
  "ß": "ss",
  "İ": "i",
  "’": "'",
  "ﬁ": "fi",
  "—": "-",
  "😀": "😀",
  "が": "が",
  "(": "(",
};

Deno.test("a match is marked where it is, however folding changes the lengths before it", () => {
  const letters = fc.array(fc.constantFrom(...Object.keys(PLAIN)), { maxLength: 8 });
  const property = fc.property(letters, letters, (before, inside) => {
    const [start, word] = [`${before.join("")} \n `, `X${inside.join("")}Y`];
    const typed = `x${inside.map((letter) => PLAIN[letter]).join("")}y`;
    assert.deepEqual(placesOf(start + word, [folded(typed)]), [[start.length, start.length + word.length]]);
  });
  fc.assert(property, { seed: SEED, numRuns: 300 });
});
