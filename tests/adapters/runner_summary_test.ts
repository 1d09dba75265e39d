// The fixtures are what the real runners printed. A passing project has a test that passes and one that is skipped, and
// a failing one has a third.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MAX_OUTPUT_CHARS } from "../../src/adapters/runners/output_lines.ts";
import { type Extent, summaryIn } from "../../src/adapters/runners/summary.ts";

const FOLDER = new URL("../fixtures/runners/", import.meta.url);
const OUTPUTS = Object.fromEntries(
  [...Deno.readDirSync(FOLDER)].map(({ name }) => name).sort()
    .map((name) => [name.replace(".txt", ""), Deno.readTextFileSync(new URL(name, FOLDER))]),
);

const VERDICTS = { passing: "passed", failing: "failed", broken: "failed", empty: "empty", skipped: "empty" };

/** Where the runner itself sees it otherwise, or does not show it. */
const EXCEPTIONS = {
  "go.skipped": "passed",
  "gradle.skipped": "passed",
  "gradle.empty": "unclear",
  "jest.empty": "failed",
  "vitest.empty": "failed",
  "node_spec.empty": "passed",
  "node_tap.empty": "passed",
};

const expected = (name: string) => EXCEPTIONS[name] ?? VERDICTS[name.split(".")[1]];
const ofKind = (kind: RegExp) => Object.entries(OUTPUTS).filter(([name]) => kind.test(name));
const verdictOf = (output: string, extent: Extent = "all") => summaryIn(output, extent)?.verdict;
const linesOf = (output: string) => output.trimEnd().split("\n");
const labelled = (label: string, output: string) => linesOf(output).map((line) => label + line).join("\n");

Deno.test("each runner's real output gives its verdict, with CRLF and behind a launcher's label too", () => {
  for (const [name, output] of Object.entries(OUTPUTS)) {
    assert.equal(verdictOf(output), expected(name), name);
    assert.equal(verdictOf(output.replaceAll("\n", "\r\n")), expected(name), name);
    for (const label of ["packages/a test: ", "@a/b:test: ", "[test] ", "app-1  | ", "\x1b[36mweb:\x1b[0m "]) {
      if (label.includes("web") && linesOf(output).length < 3) continue;
      assert.equal(verdictOf(labelled(label, output)), expected(name), `${label}${name}`);
    }
  }
});

Deno.test("a summary gives its counts, and says whether it closes the output with a failure", () => {
  for (const [name, output] of ofKind(/^(?!go\.|gradle).*passing/)) {
    assert.deepEqual(
      summaryIn(output, "all"),
      { verdict: "passed", counts: { passed: 1, failed: 0, skipped: 1 } },
      name,
    );
  }
  for (const [name, output] of ofKind(/failing/)) {
    const { counts, closesWithFailure } = summaryIn(output, "all");
    assert(closesWithFailure, name);
    if (counts) assert.deepEqual(counts, { passed: 1, failed: 1, skipped: 1 }, name);
  }
  assert(summaryIn(`${OUTPUTS["pytest.passing"]}Done\n`, "all").hasMoreAfter);
});

Deno.test("no end of a failing run is a pass or empty", () => {
  for (const [name, output] of ofKind(/failing|broken/)) {
    const lines = linesOf(output);
    for (let kept = 1; kept <= lines.length; kept++) {
      const verdict = verdictOf(lines.slice(-kept).join("\n"), "end");
      // Only the line that names the failure tells this from a project with no tests.
      const allowed = name === "playwright.broken" ? "empty" : "failed";
      assert([undefined, "unclear", "failed", allowed].includes(verdict), `${name}, ${kept} lines: ${verdict}`);
    }
  }
});

Deno.test("the end of a passing run is a pass, and its pieces are not", () => {
  for (const [name, output] of ofKind(/^(?!go_json).*passing/)) {
    assert.equal(verdictOf(linesOf(output).slice(-12).join("\n"), "end"), "passed", name);
    assert.equal(verdictOf(output, "pieces"), "unclear", name);
  }
});

Deno.test("a later step's failure spoils a pass, wherever standard error comes", () => {
  const failures = [
    "npm error code 1",
    "make: *** [Makefile:2: test] Error 1",
    " ELIFECYCLE  Test failed. See above for more details.",
    "src/a.ts(1,1): error TS2304: Cannot find name 'a'.",
    "✖ 2 problems (2 errors, 0 warnings)",
    "ERROR: Coverage for lines (50%) does not meet global threshold (80%)",
    "[lint] ERROR task failed",
    "!!!!!!!! KeyboardInterrupt !!!!!!!!",
  ];
  for (const [name, output] of ofKind(/passing/)) {
    for (const failure of failures) {
      assert.equal(verdictOf(`${output}\n${failure}`), "unclear", `${name}: ${failure}`);
      assert.equal(verdictOf(`${failure}\n${output}`), "unclear", `${name}: ${failure}`);
    }
  }
});

const DOTNET_PASS =
  "Passed!  - Failed:     0, Passed:     2, Skipped:     0, Total:     2, Duration: 5 ms - A.dll (net8.0)";
const NO_DOC_TESTS = "running 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out";

const CASES: [string, string, Extent, string | undefined][] = [
  ["other text", "All tests pass\nOK\nPASS\nFAIL is a word", "all", undefined],
  ["make with nothing to do", "make: 'test' is up to date.\n", "all", "empty"],
  ["make before other text", "make: Nothing to be done for 'all'.\nhello", "all", undefined],
  ["only the doc-tests", NO_DOC_TESTS, "end", "unclear"],
  ["only a package without tests", "?   \tm/b\t[no test files]", "end", "unclear"],
  ["Go's last word", "ok  \tm/a\t0.1s\n?   \tm/b\t[no test files]\nFAIL", "end", "failed"],
  ["a Go test that logs FAIL", "=== RUN   TestA\nFAIL\n--- PASS: TestA (0.00s)\nPASS\nok  \tm\t0.1s", "all", "passed"],
  ["a failure among pieces", "--- FAIL: TestA (0.00s)\nok  \tm/b\t0.1s", "pieces", "failed"],
  ["a run that never closed", `${OUTPUTS["cargo.passing"]}running 2 tests\n`, "all", "unclear"],
  ["a printed pass, then a crash", "=== test session starts ===\n  3 passing (1ms)\n", "all", "unclear"],
  ["a printed pass among skips", "=== test session starts ===\n  3 passing (1ms)\n1 skipped in 0.1s", "all", "empty"],
  ["an unhandled error", " Test Files  1 passed (1)\n      Tests  1 passed (1)\n     Errors  1 error", "end", "failed"],
  ["a file that may have failed", "      Tests  1 passed (1)\n   Start at  10:00:00", "end", "unclear"],
  ["a log on standard error", `${OUTPUTS["vitest.passing"]}stderr | a.test.ts > a\nError: no\n`, "all", "passed"],
  ["an error after a log", `${OUTPUTS["vitest.passing"]}stderr | a.test.ts\nhi\n\nError: no`, "all", "unclear"],
  ["Vitest stopped early", " Test Files  1 passed (3)\n      Tests  1 passed (1)", "all", "unclear"],
  ["Playwright stopped early", "\n  1 interrupted\n    a.ts:1:1 › a\n  1 passed (1s)", "all", "unclear"],
  ["Bun's assertions", " 0 fail\n 3 expect() calls\nRan 2 tests across 1 file. [1ms]", "end", "passed"],
  ["Gradle with no task shown", "BUILD SUCCESSFUL in 1s", "end", "unclear"],
  ["Gradle with no tests", "> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL in 1s", "all", "empty"],
  [".NET passing", DOTNET_PASS, "all", "passed"],
  [".NET's last project", DOTNET_PASS, "end", "unclear"],
  [".NET failing", "Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3", "end", "failed"],
  [".NET's total", "Test summary: total: 2, failed: 0, succeeded: 2, skipped: 0, duration: 1s", "end", "passed"],
  [".NET in detail", "Test Run Successful.\nTotal tests: 2\n     Passed: 2\n Total time: 1 Seconds", "all", "passed"],
  [".NET with no tests", "Test run summary: Zero tests ran\n  total: 0\n  failed: 0\n  succeeded: 0", "all", "empty"],
  [".NET not compiling", "A.cs(1,1): error CS1002: ; expected", "all", "failed"],
];

Deno.test("outputs that are easy to misread", () => {
  for (const [title, output, extent, verdict] of CASES) assert.equal(verdictOf(output, extent), verdict, title);
});

Deno.test("summaries add up, even when their lines are mixed", () => {
  const [one, other] = [
    labelled("a/a test: ", OUTPUTS["jest.passing"]),
    labelled("a/b test: ", OUTPUTS["jest.passing"]),
  ];
  const mixed = linesOf(one).flatMap((line, place) => [line, linesOf(other)[place]]).join("\n");
  assert.deepEqual(summaryIn(mixed, "all"), { verdict: "passed", counts: { passed: 2, failed: 0, skipped: 2 } });
});

Deno.test("of a huge output only the end is read", () => {
  const filler = "a line of a log\n".repeat(MAX_OUTPUT_CHARS / 8);
  assert.equal(verdictOf(filler + OUTPUTS["pytest.passing"]), "passed");
  assert.equal(verdictOf(filler + NO_DOC_TESTS), "unclear");
});

Deno.test("no runs around a failing one make it a pass, and no pieces are one", () => {
  const anyRun = fc.constantFrom(...Object.values(OUTPUTS));
  const failing = fc.constantFrom(...ofKind(/failing/).map(([, output]) => output));
  const property = fc.property(
    anyRun,
    failing,
    anyRun,
    fc.array(fc.boolean(), { minLength: 1 }),
    (first, failed, last, keeps) => {
      assert.equal(verdictOf([first, failed, last].join("\n")), "failed");
      const pieces = linesOf(first + last).filter((_, place) => keeps[place % keeps.length]).join("\n");
      assert(!["passed", "empty"].includes(verdictOf(pieces, "pieces")));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
