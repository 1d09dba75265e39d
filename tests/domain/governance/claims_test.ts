import assert from "node:assert/strict";
import * as rules from "../../../src/domain/governance/claims.ts";

/** A story is words: a number is a claim, and "+a", "-a" and "!a" are the begin, end and receipt of attempt a. */
function claimsAfter(story) {
  const moves = { "+": rules.withAttemptBegun, "-": rules.withAttemptEnded, "!": rules.withAttemptGraded };
  const claims = story.split(" ").reduce(
    (held, word) => moves[word[0]]?.(held, word[1]) ?? rules.withClaim(held, { prediction: word, confidence: +word }),
    rules.NO_CLAIMS,
  );
  return ["a", "b"].map((attempt) => rules.claimFor(claims, attempt)?.confidence);
}

Deno.test("a claim belongs to the attempt that it was made during, just after, or else just before", () => {
  const expected = {
    "+a 0.1 0.2 -a 0.3": [0.2, undefined],
    "+a -a 0.1 0.2 +b -b": [0.1, undefined],
    "0.1 +a -a": [0.1, undefined],
    "0.1 +a -a 0.2": [0.2, undefined],
    "0.1 +a -a !a +b -b": [0.1, undefined],
    "+a -a !a 0.1 +b -b": [undefined, 0.1],
    "+a 0.1 +b 0.2 -b 0.3 -a": [0.3, 0.2],
    "+a +b -b 0.1": [undefined, 0.1],
    "0.1 -a": [0.1, undefined],
  };
  for (const [story, claims] of Object.entries(expected)) assert.deepEqual(claimsAfter(story), claims, story);
});
