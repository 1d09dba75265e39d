import { readBounded } from "../../platform/files.ts";
import { Refusal } from "../../platform/refusal.ts";
import { type Element, parseElements } from "./elements.ts";

export const MAX_REPORT_BYTES = 8 * 1_048_576;

export interface JunitReport {
  verdict: "passed" | "failed" | "empty" | "unreadable";
  /** The tests that ran. Skipped ones do not count. */
  tests: number;
  /** Why it is no pass. It never quotes the report, so it may be stored. */
  reason?: string;
}

const SUITES = ["testsuites", "testsuite"];

function isSkipped({ attributes, children }: Element): boolean {
  return children.some(({ name }) => name === "skipped") ||
    /^(skipped|disabled|notrun)$/i.test(attributes.status ?? "");
}

function showsFailure({ name, attributes }: Element): boolean {
  if (name === "testcase") return /^(fail|error)/i.test(attributes.status ?? "");
  if (SUITES.includes(name)) return [attributes.failures, attributes.errors].some((count) => Number(count ?? 0) !== 0);
  return name === "failure" || name === "error";
}

function withDescendants(element: Element): Element[] {
  return [element, ...element.children.flatMap(withDescendants)];
}

function judge(root: Element): JunitReport {
  if (!SUITES.includes(root.name)) return { verdict: "unreadable", tests: 0, reason: "it is not a JUnit report" };
  const elements = withDescendants(root);
  const tests = elements.filter((element) => element.name === "testcase" && !isSkipped(element)).length;
  if (elements.some(showsFailure)) return { verdict: "failed", tests, reason: "it shows a failure or an error" };
  return tests > 0 ? { verdict: "passed", tests } : { verdict: "empty", tests, reason: "it holds no test that ran" };
}

/** What a JUnit XML file says of its run. Never throws. */
export function readJunitReport(path: string): JunitReport {
  try {
    return judge(parseElements(readBounded(path, MAX_REPORT_BYTES, "SOURCE_UNAVAILABLE")));
  } catch (error) {
    // The parser's own messages quote the file.
    const reason = error instanceof Refusal ? error.message : "it cannot be read as whole, well-formed XML";
    return { verdict: "unreadable", tests: 0, reason };
  }
}
