// Lines outside a summary that show a failure. Each is tried on a trimmed line.

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

/** A runner's report of one test that failed. A word such as FAIL is not enough, since tests log those. */
export const FAILED_TEST = anyOf(
  /^--- FAIL: \S+ \(\d/,
  /^\{(?:"Time":"[^"]*",)?"Action":"fail"/,
  /^test \S.* \.\.\. FAILED$/,
  /^FAIL \[ *[\d.]+s\] /,
  /^(?:FAILED|ERROR) \S+\.py(?:::|$| - )/,
  /^\S+\.py::\S+ (?:FAILED|ERROR)\b/,
  /^(?:FAIL|ERROR): \w+ \([\w.]+\)$/,
  /^FAIL +(?:\S+ +)?\S+\.[cm]?[jt]sx?(?: |$)/,
  /^\(fail\) \S/,
  /^[1-9]\d* (?:fail|tests? failed[.:])$/,
  /^✖ failing tests:$/,
  /^\S.* \.\.\. FAILED \(\d/,
  /^rspec \.\/\S+ # /,
  /^\S+ > .* FAILED$/,
  /^Failed \S+ \[[<\d][^\]]*s\]$/,
  /^\d+ - \S+ \((?:Failed|Timeout|SEGFAULT|Not Run)\)$/,
);

/** Code did not compile or load. A passing test may log these, so they decide only where nothing passed. */
export const DID_NOT_LOAD = anyOf(
  /^error: could not compile /,
  /^error: (?:Type checking failed|SyntaxError: |The module's source code could not be parsed|Module not found)/,
  /^(?:SyntaxError: |Exception during run: )/,
  /^ImportError while loading conftest /,
  /^\S+\.rb:\d+: syntax error/,
  /^PHP (?:Parse|Fatal) error: /,
  /^== Compilation error in file /,
  /^\*\* \((?:Compile|Syntax|TokenMissing|MismatchedDelimiter)Error\)/,
  /: error (?:CS|FS|BC)\d+: /,
  /^CMake Error\b/,
);

/**
 * A launcher, a compiler, a linter or a coverage limit failed, or the run was stopped. These count wherever they are,
 * because standard error need not come in the order printed.
 */
export const FAILED_STEP = anyOf(
  /^npm (?:error|ERR!)/,
  /^\[?(?:ELIFECYCLE|ERR_PNPM_\w+)\b/,
  /^error Command failed with /,
  /^error: (?:script "[^"]*" (?:exited|was terminated)|Recipe `[^`]*` failed|could not compile )/,
  /^(?:Exited|\S+ exited) with code [1-9]/,
  /exiting with code [1-9]\d*$/,
  /^g?make(?:\[\d+\])?: \*\*\* /,
  /^(?:ERROR +(?:task|run) failed|task: Failed to run task|rake aborted!|Failed tasks:)/,
  /^NX +Running targets? .* failed$/,
  /^\S+: FAIL code \d|^nox > Session \S+ failed/,
  /^Script .* returned with error code /,
  /^(?:\[\w+\] )?BUILD FAIL(?:URE|ED)\b|^Build (?:FAILED\.|failed with )/,
  /\berror TS\d+: /,
  /^✖ \d+ problems? \([1-9]/,
  /^ESLint found too many warnings|^(?:\[warn\] )?Code style issues found/,
  /^Found [1-9]\d* errors?(?:\.| in | \()/,
  /^[1-9]\d* issues:$/,
  /^Jest: .*threshold|^ERROR: Coverage for |coverage does not meet threshold/,
  /^(?:FAIL Required test coverage|(?:ERROR: )?Coverage failure: |SimpleCov failed |Coverage threshold not met)/,
  /^Vitest caught \d+ unhandled error|^# Unhandled error between tests/,
  /^!+ (?:KeyboardInterrupt|Interrupted|_pytest\.outcomes\.Exit)|^\(to show a full traceback on KeyboardInterrupt/,
  /^(?:INTERNALERROR>|RSpec is shutting down|Interrupted\. Exiting|Test Run Aborted|Test run was interrupted)/,
  /^The active test run was aborted|^Timed out waiting \S+ for the (?:entire test run|test suite)/,
);

/** After the last summary these are enough for doubt, though a test may have logged them to standard error. */
export const LATE_TROUBLE = anyOf(
  /^(?:\[ERROR\]|ERROR\b|[Ee]rror\b|FAIL|Failed\b|[Ff]atal\b|FATAL\b|panic: |Traceback \(|Uncaught |Unhandled )/,
  /^[\w.]*(?:Error|Exception)(?::| \[|$)/,
  /^at .*:\d+:\d+\)?$/,
  /^\S+:\d+(?::\d+)?:? +(?:error\b|[A-Z]+\d+ )|^\S+\.go:\d+:\d+: |^\d+:\d+ +error /,
  /^[✖✗✘×❌]/,
  /^(?:\^C|Killed|Terminated|Aborted|Segmentation fault|KeyboardInterrupt|signal: \w+)/,
  /^(?:[Ee]xit (?:status|code):?|Command failed with exit code) +[1-9]/,
  /: (?:command )?not found$/,
  /^(?:Would reformat|would reformat|Diff in )|\b[1-9]\d* offenses? detected/,
);

/** A test's own result, which cannot follow the summary of its run. */
export const RUNNING_TEST = anyOf(
  /^test \S.* \.\.\.(?: ok| ignored)?$/,
  /^\S.* \.\.\. ok(?: \(\d\w+\))?$/,
  /^(?:--- PASS: |\(pass\) |PASS +\S+\.[cm]?[jt]sx?\b)/,
  /^\S+\.py(?:::\S+ PASSED| [.sxF]+)(?: +\[ *\d+%\])?$/,
  /^[✓✔] .*\d ?m?s\)?$/,
);
