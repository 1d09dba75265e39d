// How each runner closes a run. A format reads the summary at one line, and summary.ts weighs all that were found.

/** What one summary says. A count that it does not give is 0. */
export interface Closing {
  passed?: number;
  failed?: number;
  skipped?: number;
  /** The numbers are of something other than tests, such as packages. */
  isUncounted?: true;
  /** It shows a failure that is not a test's, such as a file that did not load. */
  hasError?: boolean;
  /** A line that could show a failure is missing, or the run did not get to its end. */
  isDoubtful?: boolean;
}

/** The surroundings of a line, among those that the same program wrote. */
export interface Around {
  /** The line at this distance, with its indentation. Undefined outside the output. */
  at(distance: number): string | undefined;
  /** The nearest line that fits, trimmed, up to this distance. A negative distance looks back. */
  near(pattern: RegExp, distance: number): string | undefined;
  /** The start of the output is there. */
  hasStart: boolean;
}

export interface Format {
  /** Fits the one line, trimmed, at which a summary is read. */
  line: RegExp;
  read(line: string, around: Around): Closing | undefined;
}

export interface Runner {
  formats: Format[];
  /** A line that only a run in progress prints, so a summary has to follow it. */
  opening?: RegExp;
  /** Its other lines after a summary. */
  trailer?: RegExp;
  /** It prints a summary for each part of a run, so one that counts nothing says nothing of the others. */
  isByParts?: true;
  /** Settles what only all of its summaries together show. `lines` are trimmed. */
  review?(closings: Closing[], lines: string[], hasStart: boolean): Closing[];
}

/** The sum of the numbers before these words, as in "3 passed". */
function before(line: string | undefined, words: string): number {
  const found = (line ?? "").matchAll(new RegExp(`\\b(\\d+) (?:${words})\\b`, "g"));
  return [...found].reduce((sum, [, count]) => sum + Number(count), 0);
}

/** The sum of the numbers after these words, as in "Passed: 3" or "failures=1". */
function after(line: string | undefined, words: string): number {
  const found = (line ?? "").matchAll(new RegExp(`(?:^|[,(:#ℹ-] *)(?:${words})[:= ] *(\\d+)`, "g"));
  return [...found].reduce((sum, [, count]) => sum + Number(count), 0);
}

function usualCounts(line: string | undefined): Required<Pick<Closing, "passed" | "failed" | "skipped">> {
  return {
    passed: before(line, "passed|xfailed|xpassed|expected fail"),
    failed: before(line, "failed|timed out|exec failed"),
    skipped: before(line, "skipped|ignored|todo"),
  };
}

function outOf(total: number, failed: number, skipped: number): Closing {
  return { passed: Math.max(0, total - failed - skipped), failed, skipped };
}

function countOf(lines: string[], pattern: RegExp): number {
  return lines.filter((line) => pattern.test(line)).length;
}

function noTests(line: RegExp): Format {
  return { line, read: () => ({}) };
}

function failure(line: RegExp): Format {
  return { line, read: () => ({ hasError: true, isUncounted: true }) };
}

const go: Runner = {
  isByParts: true,
  opening: /^=== RUN /,
  trailer: /^(?:PASS|\S+\s+coverage: .*)$/,
  formats: [
    {
      line: /^ok\s+\S+\s+(?:\(cached\)|\d+\.\d+s)(?:\s+(?:coverage: |\[no tests to run\])|$)/,
      read: (line) => line.includes("[no tests to run]") ? {} : { passed: 1, isUncounted: true },
    },
    noTests(/^\?\s+\S+\s+\[no test files\]$/),
    failure(/^FAIL\s+\S+\s+(?:\d+\.\d+s|\[(?:build|setup) failed\])$/),
    // This word ends a failing run. Anywhere else a test may have printed it.
    {
      line: /^FAIL$/,
      read: (_, { near }) => near(/^(?:ok|\?)\s|\scoverage: /, -1) ? { hasError: true, isUncounted: true } : undefined,
    },
    {
      line: /^DONE (?:\d+ runs, )?\d+ tests?(?:, \d+ \w+)* in \d/,
      read(line) {
        // Failures that were tried again are counted even if they then passed.
        if (line.includes(" runs, ")) return { isDoubtful: true };
        const counts = outOf(before(line, "tests?"), before(line, "failures?"), before(line, "skipped"));
        return { ...counts, hasError: before(line, "errors?") > 0 };
      },
    },
  ],
  review(closings, lines, hasStart) {
    // gotestsum's totals cover the packages' own lines.
    const totals = closings.filter((closing) => closing.skipped !== undefined);
    if (totals.length > 0) {
      return [
        ...totals,
        ...closings.filter(({ hasError, isUncounted }) => hasError && isUncounted),
      ];
    }
    const [passed, failed, skipped] = ["PASS", "FAIL", "SKIP"].map((word) =>
      countOf(lines, new RegExp(`^--- ${word}: `))
    );
    if (!hasStart || !lines.some((line) => line.startsWith("=== RUN "))) return closings;
    // A package can pass with no test shown when only a part of the output is verbose.
    if (!passed && !failed && !skipped) return closings;
    const hasError = closings.some(({ hasError }) => hasError);
    return [{ passed, failed: hasError ? failed : 0, skipped, hasError }];
  },
};

const GO_EVENT = String.raw`^\{(?:"Time":"[^"]*",)?"Action":`;

const goJson: Runner = {
  isByParts: true,
  opening: new RegExp(`${GO_EVENT}"(?:start|run)"`),
  formats: [{
    line: new RegExp(`${GO_EVENT}"(?:pass|fail|skip)","Package":"[^"]*"(?!,"Test")`),
    // Nothing at the end repeats that an earlier package failed.
    read: (line, { hasStart }) => ({ hasError: line.includes('"Action":"fail"'), isDoubtful: !hasStart }),
  }],
  review(closings, lines) {
    const count = (action: string) => countOf(lines, new RegExp(`${GO_EVENT}"${action}","Package":"[^"]*","Test"`));
    const isDoubtful = count("run") > count("(?:pass|fail|skip)");
    return [...closings, { passed: count("pass"), failed: count("fail"), skipped: count("skip"), isDoubtful }];
  },
};

const cargo: Runner = {
  isByParts: true,
  opening: /^running \d+ tests?$/,
  trailer: /^(?:Compiling|Finished|Running|Doc-tests|all doctests ran) /,
  formats: [
    {
      line: /^test result: (?:ok|FAILED)\. \d+ passed; \d+ failed;/,
      read: (line) => ({ ...usualCounts(line), hasError: line.includes("FAILED") }),
    },
    { line: /^error: (?:(?:doc)?test failed, to rerun|\d+ targets? failed)/, read: () => ({ hasError: true }) },
  ],
};

const nextest: Runner = {
  opening: /^Starting \d+ tests? across \d+ binar/,
  formats: [{
    line: /^Summary \[ *[\d.]+s\] [\d/]+ tests? run: /,
    read: (line) => ({ ...usualCounts(line), isDoubtful: /\d\/\d/.test(line) }),
  }],
};

const PYTEST_COUNT = String
  .raw`\d+ (?:subtests )?(?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun)`;

const pytest: Runner = {
  opening: /^=+ test session starts =+$/,
  formats: [{
    line: new RegExp(
      String
        .raw`^(?:=+ )?(?:no tests ran|${PYTEST_COUNT}(?:, \d+ [a-z ]+)*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$`,
    ),
    read: (line) => ({ ...usualCounts(line), hasError: before(line, "errors?|subtests failed") > 0 }),
  }],
};

const unittest: Runner = {
  trailer: /^Destroying test database/,
  formats: [
    {
      line: /^(?:OK|NO TESTS RAN)(?: \([a-z =\d,]+\))?$/,
      read(line, { near }) {
        const ran = near(/^Ran \d+ tests? in [\d.]+s$/, -2);
        return ran ? outOf(before(ran, "tests?"), 0, after(line, "skipped")) : undefined;
      },
    },
    {
      line: /^FAILED \([a-z ]+=\d+[a-z =\d,]*\)$/,
      read(line, { near }) {
        const total = before(near(/^Ran \d+ tests? in /, -2), "tests?");
        return { ...outOf(total, after(line, "failures|errors"), after(line, "skipped")), hasError: true };
      },
    },
  ],
};

const vitest: Runner = {
  opening: /^RUN +v\d+\.\d+/,
  trailer: /^(?:Start at|Duration|Type Errors) /,
  formats: [
    {
      line: /^Tests {2,}(?:no tests|\d+ [a-z].*\(\d+\))$/,
      read(line, { near }) {
        const counts = usualCounts(line);
        const total = Number(/\((\d+)\)$/.exec(line)?.[1] ?? 0);
        const files = near(/^Test Files /, -1);
        const isShort = counts.passed + counts.failed + counts.skipped < total;
        const areFilesShort = before(files, "passed|failed|skipped") < Number(/\((\d+)\)$/.exec(files ?? "")?.[1] ?? 0);
        return { ...counts, isDoubtful: !files || isShort || areFilesShort };
      },
    },
    {
      line: /^(?:Test Files|Type Errors) {2,}[1-9]\d* failed|^Errors {2,}[1-9]\d* errors?$/,
      read: () => ({ hasError: true }),
    },
    noTests(/^No test files found, exiting with code \d/),
  ],
};

const jest: Runner = {
  trailer: /^(?:Snapshots:|Time:|Ran all test suites)/,
  formats: [
    {
      line: /^Tests: +(?:\d+ \w+, )*\d+ total$/,
      read(line, { near }) {
        const suites = near(/^Test Suites: /, -1);
        const isShort = before(suites, "passed|failed|skipped") < before(suites, "total");
        return { ...usualCounts(line), isDoubtful: !suites || isShort };
      },
    },
    { line: /^Test Suites: +[1-9]\d* failed, /, read: () => ({ hasError: true }) },
    noTests(/^No tests found(?:, exiting with code \d| related to files changed)/),
  ],
};

const mocha: Runner = {
  trailer: /^\d+ pending$/,
  formats: [
    {
      line: /^\d+ passing \(\d+(?:ms|s|m|h)\)$/,
      read: (line, { near }) => ({
        passed: before(line, "passing"),
        skipped: before(near(/^\d+ pending$/, 2), "pending"),
      }),
    },
    { line: /^[1-9]\d* failing$/, read: (line) => ({ failed: before(line, "failing") }) },
    noTests(/^Error: No test files found/),
  ],
};

const nodeTest: Runner = {
  opening: /^TAP version \d+$/,
  trailer: /^[#ℹ] /,
  formats: [{
    line: /^[#ℹ] fail +\d+$/,
    read(line, { near }) {
      const count = (word: string, distance: number) => after(near(new RegExp(`^[#ℹ] ${word} +\\d+$`), distance), word);
      return {
        passed: count("pass", -1),
        failed: after(line, "fail") + count("cancelled", 1),
        skipped: count("skipped", 2) + count("todo", 3),
        isDoubtful: !near(/^[#ℹ] pass /, -1),
      };
    },
  }],
};

const deno: Runner = {
  opening: /^running \d+ tests? from /,
  formats: [
    {
      line: /^(?:ok|FAILED) \| \d+ passed.* \| \d+ failed/,
      read: (line) => ({ ...usualCounts(line), hasError: line.startsWith("FAILED") }),
    },
    { line: /^error: Test failed$/, read: () => ({ hasError: true }) },
    noTests(/^error: No test modules found$/),
  ],
};

const bun: Runner = {
  opening: /^bun test v\d/,
  trailer: /^(?:\d+ (?:expect\(\) calls|snapshots)|snapshots: )/,
  formats: [
    {
      line: /^Ran \d+ tests? across \d+ files?\./,
      read(_, { near }) {
        const [passes, failures] = [near(/^\d+ pass$/, -8), near(/^\d+ fail$/, -4)];
        const hasError = before(near(/^\d+ errors?$/, -3), "errors?") > 0;
        const failed = before(failures, "fail");
        if (!failures) return { hasError, isDoubtful: true };
        // The count of passes comes first and is often cut off. An assertion shows as well that a test ran.
        if (!passes && near(/\d expect\(\) calls$/, -1)) return { passed: 1, failed, hasError, isUncounted: true };
        const skipped = before(near(/^\d+ skip$/, -7), "skip") + before(near(/^\d+ todo$/, -6), "todo");
        return { passed: before(passes, "pass"), failed, skipped, hasError, isDoubtful: !passes };
      },
    },
    noTests(/^(?:No tests found!$|error: 0 test files matching |The following filters did not match any test files)/),
  ],
};

const PLAYWRIGHT_COUNT = /^\d+ (?:failed|interrupted|flaky|skipped|did not run|passed \([\d.]+(?:ms|s|m|h)\))$/;
const PLAYWRIGHT_LISTED = /^ {4}\S.* › /;
const MAX_PLAYWRIGHT_LINES = 50;

/** Failures are counted first, so the summary is whole only if what precedes it is there. */
function hasPlaywrightStart({ at, hasStart }: Around): boolean {
  for (let distance = -1; distance >= -MAX_PLAYWRIGHT_LINES && !hasStart; distance--) {
    const line = at(distance);
    if (line === undefined) return false;
    if (PLAYWRIGHT_COUNT.test(line.trim()) || PLAYWRIGHT_LISTED.test(line)) continue;
    return /^$|^ +(?:✓|ok|-) +\d+ |^ +(?:Slow test|Consider) |^\[\d+\/\d+\] |^[·°±]+$/.test(line);
  }
  return hasStart;
}

const playwright: Runner = {
  opening: /^Running \d+ tests? using \d+ workers?/,
  trailer: /^(?:To open last HTML report|\w+ (?:exec )?playwright show-report)/,
  formats: [
    {
      line: PLAYWRIGHT_COUNT,
      read(line, around) {
        // A test can print such a short line, and is unlikely to indent it in the same way.
        if (!/^ {2}\d/.test(around.at(0) ?? "") && around.at(-1) !== undefined) return undefined;
        const isDoubtful = /interrupted|did not run/.test(line) || !hasPlaywrightStart(around);
        return { ...usualCounts(line), passed: before(line, "passed|flaky"), isDoubtful };
      },
    },
    failure(/^\d+ errors? (?:was|were) not a part of any test/),
    noTests(/^Error: No tests found\.?$/),
  ],
};

const rspec: Runner = {
  trailer: /^(?:Randomized with seed|Coverage report generated|Line Coverage)/,
  formats: [{
    line: /^\d+ examples?, \d+ failures?(?:, \d+ [a-z ]+)*$/,
    read: (line) => ({
      ...outOf(before(line, "examples?"), before(line, "failures?"), before(line, "pending")),
      hasError: before(line, "errors?") > 0,
    }),
  }],
};

const minitest: Runner = {
  opening: /^# Running:$/,
  trailer: /^You have skipped tests/,
  formats: [{
    line: /^\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips$/,
    read: (line) => outOf(before(line, "runs|tests"), before(line, "failures|errors"), before(line, "skips")),
  }],
};

const phpunit: Runner = {
  opening: /^PHPUnit \d+\.\d+\S* by /,
  formats: [
    { line: /^OK \(\d+ tests?, \d+ assertions?\)$/, read: (line) => ({ passed: before(line, "tests?") }) },
    {
      line: /^Tests: \d+, Assertions: \d+.*\.$/,
      read(line, { near }) {
        // Up to version 9, a class with no tests counts as one test with a warning.
        if (near(/^No tests found in class /, -4) && after(line, "Tests") === after(line, "Warnings")) return {};
        const counts = outOf(after(line, "Tests"), after(line, "Failures|Errors"), after(line, "Skipped|Incomplete"));
        return { ...counts, isDoubtful: !near(/^OK, but /, -1) };
      },
    },
    noTests(/^No tests executed!$/),
  ],
};

const EXUNIT_KINDS = "tests?|doctests?|property|properties|features?";

const exunit: Runner = {
  opening: /^Running ExUnit with seed/,
  trailer: /^Randomized with seed/,
  formats: [
    {
      line: new RegExp(String.raw`^(?:\d+ (?:${EXUNIT_KINDS}), )+\d+ failures?(?:, \d+ \w+)*(?: \(\d+ excluded\))?$`),
      read(line) {
        // Excluded tests are in the total, unless they are given in brackets.
        const skipped = before(line.replace(/\(.*/, ""), "skipped|excluded");
        return outOf(before(line, EXUNIT_KINDS), before(line, "failures?|invalid"), skipped);
      },
    },
    {
      line: /^0 failures$/,
      read: (_, { near }) => near(/^Finished in [\d.]+ seconds/, -1) ? {} : undefined,
    },
    noTests(/^There are no tests to run$/),
  ],
  // Nothing at the end of an umbrella project's run repeats that an earlier application failed.
  review: (closings, lines, hasStart) =>
    !hasStart && lines.some((line) => line.startsWith("==> ")) ? [...closings, { isDoubtful: true }] : closings,
};

const maven: Runner = {
  isByParts: true,
  opening: /^\[INFO\] +T E S T S$/,
  trailer: /^\[INFO\]/,
  formats: [
    {
      line: /^(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$/,
      read: (line) =>
        outOf(after(line.replace(/^\S+\] /, ""), "Tests run"), after(line, "Failures|Errors"), after(line, "Skipped")),
    },
    // With no test class, some versions print only the heading of this step.
    noTests(/^\[INFO\] --- (?:maven-)?surefire\S*:test /),
    noTests(/^\[INFO\] (?:No tests to run|Tests are skipped)\.$/),
    failure(/^\[ERROR\] (?:COMPILATION ERROR|Failed to execute goal \S+(?:surefire|failsafe|compiler)-plugin)/),
    { line: /^\[INFO\] BUILD SUCCESS$/, read: (_, { hasStart }) => hasStart ? undefined : {} },
  ],
  // Other modules and steps follow the tests of one module.
  review: (closings, lines) => lines.includes("[INFO] BUILD SUCCESS") ? closings : [...closings, { isDoubtful: true }],
};

/** By convention a task that runs tests is `test` or ends in `Test`. Those that only prepare them start with a verb. */
const GRADLE_TEST_TASK =
  /^> Task (?::[\w.-]+)*:(?!compile|process|generate|pre|assemble|package|bundle|merge|lint|ktlint|detekt|checkstyle|pmd|spotbugs|javaPre|ksp|kapt|clean|link)(?:test|\w+Test)(?: [A-Z-]+)?$/;

const gradle: Runner = {
  isByParts: true,
  trailer: /^(?:\d+ actionable tasks?|Configuration cache|Consider enabling)/,
  formats: [
    { line: /^BUILD SUCCESSFUL in \d/, read: () => ({}) },
    { line: /^BUILD FAILED in \d/, read: () => ({ isDoubtful: true }) },
    {
      line: /^\d+ tests? completed, \d+ failed(?:, \d+ skipped)?$/,
      read: (line) => outOf(before(line, "tests?"), before(line, "failed"), before(line, "skipped")),
    },
    failure(/^> (?:Compilation (?:failed|error)|Task \S*:compile\w+ FAILED$)/),
    { line: /^> There were failing tests/, read: () => ({ hasError: true }) },
  ],
  // A success has no counts, so it is a pass only if a test task shows and had something to run.
  review(closings, lines) {
    const tasks = lines.filter((line) => GRADLE_TEST_TASK.test(line));
    if (tasks.length === 0) return [...closings, { isDoubtful: true }];
    const hasPassed = tasks.some((line) => !/ (?:NO-SOURCE|SKIPPED|FAILED)$/.test(line));
    return hasPassed ? [...closings, { passed: 1, isUncounted: true }] : closings;
  },
};

function dotnetCounts(line: string): Closing {
  return {
    passed: after(line, "Passed|succeeded"),
    failed: after(line, "[Ff]ailed"),
    skipped: after(line, "[Ss]kipped"),
  };
}

function dotnetBlock({ near }: Around): Closing {
  const words = ["Passed|succeeded", "[Ff]ailed", "[Ss]kipped"];
  return dotnetCounts(words.map((word) => near(new RegExp(`^(?:${word}): \\d+$`), 8)).join(", "));
}

const dotnet: Runner = {
  isByParts: true,
  opening: /^(?:Starting test execution, please wait|Test run for \S)/,
  trailer: /^(?:Build succeeded|(?:[Tt]otal(?: tests| time)?|[Pp]assed|[Ff]ailed|succeeded|[Ss]kipped|duration): )/,
  formats: [
    {
      line: /^(?:Passed|Failed|Skipped)! +- Failed: +\d+, Passed: +\d+/,
      // Each project has such a line, and nothing at the end repeats that an earlier one failed.
      read: (line, { hasStart }) => ({ ...dotnetCounts(line), isDoubtful: !hasStart || line.startsWith("Failed") }),
    },
    { line: /^Test summary: total: \d+, failed: \d+/, read: dotnetCounts },
    {
      line: /^Test Run (?:Successful|Failed)\.$/,
      read: (line, around) => ({
        ...dotnetBlock(around),
        hasError: line.includes("Failed"),
        isDoubtful: !around.hasStart,
      }),
    },
    {
      line: /^Test run summary: (?:Passed!|Failed!|Zero tests ran)/,
      read: (line, around) => ({ ...dotnetBlock(around), hasError: line.includes("Failed!") }),
    },
    noTests(/^No test (?:is available in|matches the given testcase filter) /),
  ],
};

const ctest: Runner = {
  opening: /^Test project \S/,
  trailer: /^(?:Total Test time|The following tests did not run|\d+ - .*\((?:Skipped|Disabled)\)$|Label Time Summary)/,
  formats: [
    {
      line: /^\d+% tests passed(?:, \d+ tests? failed)? out of \d+$/,
      read: (line) => outOf(Number(/\d+$/.exec(line)?.[0]), before(line, "tests? failed"), 0),
    },
    { line: /^Errors while running CTest$/, read: () => ({ hasError: true }) },
    noTests(/^No tests were found!!!$/),
  ],
  // The total takes a skipped test for a pass.
  review(closings, lines) {
    const skipped = countOf(lines, /^\d+ - .* \(Skipped\)$/);
    const passed = closings.reduce((sum, closing) => sum + (closing.passed ?? 0), 0);
    return [...closings.map((closing) => ({ ...closing, passed: 0 })), outOf(passed, 0, skipped)];
  },
};

export const RUNNERS: Runner[] = [
  go,
  goJson,
  cargo,
  nextest,
  pytest,
  unittest,
  vitest,
  jest,
  mocha,
  nodeTest,
  deno,
  bun,
  playwright,
  rspec,
  minitest,
  phpunit,
  exunit,
  maven,
  gradle,
  dotnet,
  ctest,
];
