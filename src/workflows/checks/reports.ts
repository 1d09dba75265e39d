// The JUnit reports that a check writes.
import { basename, dirname, join } from "node:path";
import type { RunFacts } from "../../domain/checks/results.ts";
import { entriesIfPresent, statIfPresent } from "../../platform/files.ts";

/** Path to a text that differs whenever the file has been written. */
export type ReportStamps = Record<string, string>;

const MAX_REPORT_FILES = 5000;

export function reportStamps(root: string, report: string): ReportStamps {
  const folder = join(root, dirname(report));
  const pattern = new RegExp(`^${basename(report).split("*").map(RegExp.escape).join(".*")}$`);
  const names = entriesIfPresent(folder).map(({ name }) => name).filter((name) => pattern.test(name));
  return Object.fromEntries(names.flatMap((name) => {
    const info = statIfPresent(join(folder, name));
    const stamp = info?.isFile && [info.ino, info.size, info.mtime?.getTime(), info.ctime?.getTime()].join();
    return stamp ? [[join(folder, name), stamp]] : [];
  }));
}

/** What the reports that were written since `before` say together. Undefined if none was. */
export async function reportWrittenSince(
  root: string,
  report: string,
  before: ReportStamps,
): Promise<RunFacts["report"]> {
  const written = Object.entries(reportStamps(root, report)).filter(([path, stamp]) => before[path] !== stamp);
  if (written.length === 0) return undefined;
  if (written.length > MAX_REPORT_FILES) return "unreadable";
  const { readJunitReport } = await import("../../adapters/junit/report.ts");
  const verdicts = written.map(([path]) => readJunitReport(path).verdict);
  const gravest = (["failed", "unreadable", "passed"] as const).find((verdict) => verdicts.includes(verdict));
  return gravest ?? "empty";
}
