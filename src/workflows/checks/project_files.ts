// A project's files as its checks see them.
import { join, posix } from "node:path";
import { scanTree, type Tree, TreeUnknown } from "../../adapters/tree/scan.ts";
import type { Check } from "../../config/rules.ts";
import { type LocalFiles, projectFiles } from "../projects/local_files.ts";
import { ofProject, type Project } from "../projects/project.ts";

/** Relative path to a digest of the content. */
export type Contents = Record<string, string>;

/** The files, or why they cannot be known. */
export type Scan = { tree: Tree; cause?: undefined } | { tree?: undefined; cause: string };

/** In a report's path only `*` is a wildcard. */
function patternOf(report: string): string {
  return posix.join("/", report).replace(/[[\]?\\]/g, "\\$&");
}

export function scanProject(workspace: string, { root, rules }: Project): Scan {
  const leaveOut = rules.checks.flatMap(({ report }) => report ? [patternOf(report)] : []);
  const local = projectFiles(workspace, root);
  const cacheDirectory = local.isWritable ? join(local.path, "tree") : undefined;
  try {
    return { tree: scanTree(root, { cacheDirectory, leaveOut }) };
  } catch (error) {
    if (error instanceof TreeUnknown) return { cause: error.message };
    throw error;
  }
}

export function contentsOf(tree: Tree, patterns: string[] | undefined): Contents {
  return Object.fromEntries(tree.files(patterns).entries().map(([path, { content }]) => [path, content]));
}

/** The files of `before` that have changed or gone. */
export function changedSince(before: Contents, now: Contents): string[] {
  return Object.keys(before).filter((path) => before[path] !== now[path]).sort();
}

/** For each check that names tests, those files as they were when a session started. */
type TestsAtStart = Record<string, Contents>;

const TESTS_SUFFIX = ".tests";

/** The project keeps those of its latest session too, for a command that belongs to no session. */
export function rememberTests(session: LocalFiles, { root, rules }: Project, tree: Tree): void {
  const name = ofProject(root, TESTS_SUFFIX);
  if (session.writtenAt(name) !== undefined) return;
  const tests = Object.fromEntries(
    rules.checks.flatMap(({ name, tests }) => tests ? [[name, contentsOf(tree, tests)]] : []),
  );
  if (session.writeOnce(name, tests)) projectFiles(session.workspace, root).write("tests", tests);
}

export function changedTests(
  workspace: string,
  root: string,
  check: Check,
  tree: Tree,
  session?: LocalFiles,
): string[] {
  if (!check.tests) return [];
  const atStart = session
    ? session.read<TestsAtStart>(ofProject(root, TESTS_SUFFIX))
    : projectFiles(workspace, root).read<TestsAtStart>("tests");
  const before = atStart && Object.hasOwn(atStart, check.name) ? atStart[check.name] : undefined;
  return before ? changedSince(before, contentsOf(tree, check.tests)) : [];
}
