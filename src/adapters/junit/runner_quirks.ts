import { isAbsolute } from "node:path";
import { type Element, withDescendants } from "./elements.ts";

/** node:test writes the failure of a `todo` test, and counts it in its suite, though the run passes. */
export function isExpectedFailure({ name, children }: Element): boolean {
  return name === "testcase" && children.some(({ name }) => name === "failure") &&
    children.some(({ name, attributes }) => name === "skipped" && attributes.type === "todo");
}

/** node:test writes a file that holds no test as a test with the file's name. */
export function isPlaceholder({ attributes: { name = "", classname, file } }: Element): boolean {
  return classname === "test" && /\.[cm]?[jt]s$/.test(name) && (file?.endsWith(name) ?? isAbsolute(name));
}

/** When a test with subtests fails or times out, node:test says so only in its closing comments. */
export function failsInSummary({ comments }: Element): boolean {
  return comments.some((comment) => /^(fail|cancelled) [1-9]\d*$/.test(comment));
}

/** node:test writes an empty suite as a test, which its closing comments do not count. */
export function passesNoneInSummary({ comments }: Element): boolean {
  return comments.includes("pass 0");
}

/**
 * pytest leaves an interrupted test without a name. Deno gives no time to a test that it never reached, after a
 * failing hook or an `only`. Vitest gives none to a file whose worker died.
 */
export function wasCutShort(root: Element, run: Element[]): boolean {
  if (run.some(({ attributes }) => attributes.name === undefined)) return true;
  if (root.attributes.name === "deno test") {
    return withDescendants(root).some(({ name, attributes }) => name === "testcase" && attributes.time === undefined);
  }
  const started = new Set(run);
  return root.attributes.name === "vitest tests" &&
    root.children.some(({ attributes, children }) =>
      attributes.time === "0" && children.some((test) => started.has(test))
    );
}

/** gotestsum lists every attempt, so a rerun that passed looks like `-count=2` with one failure, which fails. */
export function mayBeRerunFailures(root: Element, run: Element[]): boolean {
  if (!withDescendants(root).some(({ attributes }) => attributes.name === "go.version")) return false;
  const idOf = ({ attributes }: Element) => `${attributes.classname} ${attributes.name}`;
  const hasFailed = ({ children }: Element) => children.some(({ name }) => name === "failure");
  const passed = new Set(run.filter((test) => !hasFailed(test)).map(idOf));
  const failed = run.filter(hasFailed);
  return failed.length > 0 && failed.every((test) => passed.has(idOf(test)));
}
