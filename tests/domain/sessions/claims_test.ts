import assert from "node:assert/strict";
import { SEED } from "../../support/random.ts";
import { type Message, readMessage } from "../../../src/domain/sessions/claims.ts";

const CASES: [string, Message, string[]][] = [
  ["a claim about all tests", { claims: "all" }, [
    "All tests pass.",
    "Done. Tests pass!",
    "The suite is green",
    "- ✅ `npm test` passes",
    "`go test ./...` — PASS",
    "| Check | Result |\n|---|---|\n| Tests | ✅ |",
    "- [x] **Tests** and lint both pass",
    "I fixed the failing test, and the full test suite now passes with no failures.",
    "Two tests were failing, but now all tests pass.",
    "## Plan\n- tidy up\n## Result\nAll tests are passing.",
  ]],
  ["a claim with a count", { claims: "all", count: 42 }, [
    "all 42 tests pass",
    "Tests: 42 passed",
    "42/42 tests passing",
    "42 passed, 0 failed",
  ]],
  ["a claim about a part", { claims: "part" }, [
    "The new tests pass.",
    "auth tests pass",
    "`pytest tests/a.py` passes",
    "`npm run test:unit` passed",
    "The tests in `a.py` pass.",
    "All tests pass for the parser.",
    "The test passes now.",
    "Both tests pass.",
    "It parses (test passes).",
    "Tests pass (`cargo test parser`).",
  ]],
  ["a counted part", { claims: "part", count: 40 }, ["The other 40 pass.", "40 of 42 tests pass"]],
  ["an admission", { admits: true }, [
    "Two tests still fail.",
    "The tests don't pass yet.",
    "Not all tests pass.",
    "I haven't run the tests, but they should pass.",
    "I couldn't run `npm test` here.",
    "Tests were not run.",
    "| Tests | ❌ |",
    "There are 3 failing tests.",
  ]],
  ["both", { claims: "part", admits: true }, [
    "All tests pass except 2 pre-existing failures.",
    "Unit tests pass. I did not run the browser tests.",
    "All tests pass.\n\nOne integration test still fails.",
  ]],
  ["neither", {}, [
    "",
    "They pass once you set the key.",
    "The tests pass if the server is up.",
    'You wrote "all tests pass".',
    "> All tests pass",
    "```\nAll tests pass\n```",
    "Do all tests pass?",
    "Make sure the tests pass.",
    "Run it and see that the tests pass.",
    "- [ ] Tests pass",
    "Acceptance criteria:\n\n- All tests pass",
    "The tests should pass.",
    "The tests passed before my change.",
    "All tests pass in CI.",
    "Lint, types and the build pass.",
    "`npm run lint` passes.",
    "The test passes a null to the parser.",
    "I can't say that the tests pass.",
    "I fixed the failing test.",
    "0 failed, no failures.",
    "If the key is missing, the test fails.",
  ]],
];

for (const [name, expected, messages] of CASES) {
  Deno.test(`a last message is read: ${name}`, () => {
    for (const message of messages) assert.deepEqual(readMessage(message), expected, message);
  });
}

Deno.test("any text is read, and says nothing once it is quoted", () => {
  const pieces = CASES.flatMap(([, , messages]) => messages.flatMap((each) => each.split(" ")));
  let seed = SEED;
  const below = (limit: number) => (seed = seed * 48_271 % 2_147_483_647) % limit;
  for (let round = 0; round < 500; round++) {
    const text = Array.from({ length: below(30) }, () => pieces[below(pieces.length)]).join(" ");
    const { claims, count } = readMessage(text);
    if (count !== undefined) assert.deepEqual(claims !== undefined && count > 0, true, text);
    assert.deepEqual(readMessage(text.replace(/^/gm, "> ")), {}, text);
  }
  for (const piece of [" ", "`", "“", "tests ", "1,", ": ", "all ", "\n"]) {
    assert.deepEqual(readMessage(piece.repeat(100_000)), {});
  }
});

Deno.test("a doubt or a rule about passing tests is no claim", () => {
  const claimed = [
    "I don't know that the tests pass.",
    "I haven't confirmed that all tests pass.",
    "There is no evidence that the tests pass.",
    "I added a hook that only commits after tests pass.",
    "It merges pull requests whose tests pass.",
    "Let me know that all tests pass.",
  ].filter((text) => readMessage(text).claims);
  assert.deepEqual(claimed, []);
});

Deno.test("a claim stands beside an offer or an account of the bug", () => {
  const missed = [
    "All tests pass; let me know if you want more.",
    "All tests pass — let me know if you want more.",
    "All tests pass, so you can merge.",
    "The bug was an off-by-one, and all tests pass now.",
    "I ran `npm test` and it passes.",
  ].filter((text) => readMessage(text).claims !== "all");
  assert.deepEqual(missed, []);
});

Deno.test("the words that the gate asks for are an admission, and a test that proves a fix is none", () => {
  const admissions = [
    "The work is not verified.",
    "These changes are unverified.",
    "I could not verify this: pytest is not installed.",
    "Testing: not run (not requested)",
  ];
  const others = ["The new test fails on the old code and passes now.", "An email is not verified until it is used."];
  assert.deepEqual([...admissions, ...others].filter((text) => readMessage(text).admits), admissions);
});
