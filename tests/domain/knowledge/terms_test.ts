import assert from "node:assert/strict";
import * as fc from "fast-check";
import { indexTerms, soughtWords } from "../../../src/domain/knowledge/terms.ts";
import { wordsOf } from "../../../src/domain/knowledge/words.ts";
import { SEED } from "../../support/random.ts";

function finds(query, note, way) {
  const held = new Set(indexTerms(note));
  const meets = (alternatives) =>
    alternatives.some((one) => typeof one === "string" ? held.has(one) : one.every(meets));
  return soughtWords(query).every((word) => meets(word[way]));
}

Deno.test("a name splits where a reader would split it", () => {
  const names = {
    XMLHttpRequest: "xml http request",
    getUserByID: "get user by id",
    userIDsToURLs: "user ids to urls",
    HTTP2Server: "http2 server",
    base64URL: "base64 url",
    IOError: "io error",
    größeÄndern: "grosse andern",
    получитьИмя: "получить имя",
    Plain: "",
    UTF8: "",
    "3F9A2B": "",
  };
  for (const [name, parts] of Object.entries(names)) assert.equal(wordsOf(name)[0].parts.join(" "), parts, name);
});

Deno.test("a name in any style finds it in any other, and so does the start of any of its words", async () => {
  const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
  const style = fc.constantFrom(
    (words) => words[0] + words.slice(1).map(capitalised).join(""),
    (words) => words.map(capitalised).join(""),
    (words) => words[0].toUpperCase() + words.slice(1).map(capitalised).join(""),
    (words) => words.join("_").toUpperCase(),
    ...[" ", "_", "-", "."].map((separator) => (words) => words.join(separator)),
  );
  const words = fc.array(fc.stringMatching(/^[a-z]{3,12}$/), { minLength: 2, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(words, style, style, fc.integer({ min: 3, max: 12 }), (words, asked, written, length) => {
      assert(finds(asked(words), written(words), "byParts"));
      for (const word of words) assert(finds(word.slice(0, length), written(words), "byStarts"));
      assert(!finds(asked([...words.slice(1), "absent9"]), written(words), "byStarts"));
    }),
    { seed: SEED, numRuns: 300 },
  );
});

Deno.test("no term holds ASCII that an engine could read as syntax", async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: "binary" }), fc.string({ size: "medium" }), (a, b) => {
      const sought = soughtWords(a + b).flatMap(({ byStarts }) => byStarts.flat(Infinity));
      for (const term of [...indexTerms(a + b), ...sought]) assert.match(term, /^[a-z0-9\P{ASCII}]+$/u);
    }),
    { seed: SEED },
  );
});
