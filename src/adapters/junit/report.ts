import { readBounded } from "../../platform/files.ts";
import { Refusal } from "../../platform/refusal.ts";
import { type Element, parseElements, withDescendants } from "./elements.ts";
import {
  failsInSummary,
  isExpectedFailure,
  isPlaceholder,
  mayBeRerunFailures,
  passesNoneInSummary,
  wasCutShort,
} from "./runner_quirks.ts";

export const MAX_REPORT_BYTES = 8 * 1_048_576;

export interface JunitReport {
  verdict: "passed" | "failed" | "empty" | "unreadable";
  /** The tests that ran. Skipped ones do not count. */
  tests: number;
  /** Why it is no pass. It never quotes the report, so it may be stored. */
  reason?: string;
}

const SUITES = ["testsuites", "testsuite"];

function ran(element: Element): boolean {
  const { name, attributes: { status = "" }, children } = element;
  const isSkipped = children.some((child) => child.name === "skipped") || /^(skipped|disabled|notrun)$/i.test(status);
  return name === "testcase" && !isSkipped && !isPlaceholder(element);
}

function countsFailures({ attributes: { failures = "0", errors = "0" }, children }: Element): boolean {
  const expected = children.filter(isExpectedFailure).length;
  // Written so that a count that is no number is no pass.
  return !(Number(failures) <= expected && Number(errors) === 0);
}

/** A retry that passed leaves `flakyFailure` or `flakyError`, which are not among these. */
function showsFailure(element: Element): boolean {
  const { name, attributes: { status = "" }, children } = element;
  if (isExpectedFailure(element)) return false;
  return name === "failure" || name === "error" ||
    (name === "testcase" && /^(fail|error)/i.test(status)) ||
    (SUITES.includes(name) && countsFailures(element)) ||
    children.some(showsFailure);
}

function judge(root: Element): JunitReport {
  if (!SUITES.includes(root.name)) return { verdict: "unreadable", tests: 0, reason: "it is not a JUnit report" };
  const run = withDescendants(root).filter(ran);
  const tests = run.length;
  if (mayBeRerunFailures(root, run)) {
    return { verdict: "unreadable", tests, reason: "it shows the same tests as both failed and passed" };
  }
  if (showsFailure(root) || failsInSummary(root)) {
    return { verdict: "failed", tests, reason: "it shows a failure or an error" };
  }
  if (wasCutShort(root, run)) {
    return { verdict: "unreadable", tests, reason: "it shows a test that did not run to its end" };
  }
  if (tests === 0 || passesNoneInSummary(root)) {
    return { verdict: "empty", tests: 0, reason: "it holds no test that ran" };
  }
  return { verdict: "passed", tests };
}

/**
 * What a JUnit XML file says of its run. Never throws. A pass is only the report's word: some runners leave out a
 * failing hook or an unhandled error, which then shows in their exit code alone.
 */
export function readJunitReport(path: string): JunitReport {
  try {
    return judge(parseElements(readBounded(path, MAX_REPORT_BYTES, "SOURCE_UNAVAILABLE")));
  } catch (error) {
    // The parser's own messages quote the file.
    const reason = error instanceof Refusal ? error.message : "it cannot be read as whole, well-formed XML";
    return { verdict: "unreadable", tests: 0, reason };
  }
}
