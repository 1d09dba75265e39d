// Sees a check run: its files are noted before the line starts, and compared when it has ended.
import type { ReadableLine, ShellDialect } from "../../adapters/shell/line.ts";
import type { Tree } from "../../adapters/tree/scan.ts";
import type { Check } from "../../config/rules.ts";
import { type Difference, type Judgement, judgeRun, type Observation } from "../../domain/checks/judging.ts";
import { checkKey } from "../../domain/checks/runs.ts";
import { type Occurrence, occurrencesOf } from "../../domain/checks/steps.ts";
import { surroundingsOf } from "../../domain/checks/surroundings.ts";
import { type LocalFiles, projectFiles } from "../projects/local_files.ts";
import { type Project, projectName, realFolder } from "../projects/project.ts";
import { rememberTests, scanProject } from "./project_files.ts";
import { type ReportStamps, reportStamps, reportWrittenSince } from "./reports.ts";
import { type LatestRun, latestRunName } from "./standing.ts";

/** An agent's line, read. */
export interface Line {
  text: string;
  dialect: ShellDialect;
  read: ReadableLine;
}

/** One project as it was when a line started. */
export interface Before {
  /** For each check in the line, each of its files with its content and its stamp. */
  files: Record<string, Record<string, [content: string, stamp: string]>>;
  folders: string;
  reports: Record<string, ReportStamps>;
}

export interface Sighting {
  project: Project;
  check: Check;
  /** The files at the run's end, or why they cannot be known. */
  tree: Tree | string;
  judgement: Judgement;
  /** The files that it has written as its output, in this run or an earlier one. */
  outputs: string[];
}

const MAX_OUTPUTS = 5000;

export function checksIn({ read, dialect }: Line, { root, rules }: Project): Map<Check, Occurrence[]> {
  const found = rules.checks.map((check) =>
    [check, occurrencesOf(check, read, { root, dialect, realFolder })] as const
  );
  return new Map(found.filter(([, occurrences]) => occurrences.length > 0));
}

/** Undefined if the files cannot be known. */
export function projectBefore(session: LocalFiles, project: Project, checks: Check[]): Before | undefined {
  const { tree } = scanProject(session.workspace, project);
  if (!tree) return undefined;
  rememberTests(session, project, tree);
  const before: Before = { files: {}, folders: tree.foldersStamp(), reports: {} };
  for (const { name, files, report } of checks) {
    const entries = tree.files(files).entries().map(([path, { content, stamp }]) => [path, [content, stamp]]);
    before.files[name] = Object.fromEntries(entries);
    if (report) before.reports[name] = reportStamps(project.root, report);
  }
  return before;
}

function differenceOf(before: Before, check: Check, tree: Tree, outputs: Set<string>): Difference | undefined {
  if (!Object.hasOwn(before.files, check.name)) return undefined;
  const then = new Map(Object.entries(before.files[check.name] ?? {}));
  const now = tree.files(check.files);
  const created = [...now.keys().filter((path) => !then.has(path))];
  const difference: Difference = {
    changed: [],
    rewritten: [],
    created,
    foldersChanged: before.folders !== tree.foldersStamp(),
  };
  for (const [path, [content, stamp]] of then) {
    const present = now.get(path);
    if (present?.stamp === stamp && present.content === content) continue;
    // Writing its own output again is as creating it was.
    if (outputs.has(path)) difference.created.push(path);
    else difference[present?.content === content ? "rewritten" : "changed"].push(path);
  }
  return difference;
}

export interface Ended extends Pick<Observation, "end" | "wasOverlapped"> {
  line: Line;
  before: Before | undefined;
}

/** What the line shows of each of the project's checks that it ran. If it ran one twice, the last time counts. */
export async function sightingsOf(workspace: string, project: Project, ended: Ended): Promise<Sighting[]> {
  const { line, before, end, wasOverlapped } = ended;
  const found = checksIn(line, project);
  if (found.size === 0) return [];
  const { tree, cause } = scanProject(workspace, project);
  const checkCommands = [...found.values()].flat().flatMap(({ commands }) => commands);
  const sightings: Sighting[] = [];
  for (const [check, occurrences] of found) {
    const occurrence = occurrences.at(-1) as Occurrence;
    const surroundings = surroundingsOf(occurrence, line.read, line.text);
    const latest = projectFiles(workspace, project.root).read<LatestRun>(
      latestRunName(checkKey(projectName(project.root), check)),
    );
    const known = new Set(latest?.outputs);
    const difference = tree && before && differenceOf(before, check, tree, known);
    const stamps = before?.reports[check.name];
    const report = check.report && stamps ? await reportWrittenSince(project.root, check.report, stamps) : undefined;
    const observation = {
      line: line.read,
      occurrence,
      surroundings,
      checkCommands,
      end,
      difference,
      wasOverlapped,
      report,
    };
    const isAlone = surroundings.earlier.length + surroundings.later.length === 0 && !surroundings.hasBareRedirection;
    const created = isAlone && end && !wasOverlapped ? difference?.created ?? [] : [];
    const outputs = [...new Set([...created, ...known])].slice(0, MAX_OUTPUTS);
    sightings.push({ project, check, tree: tree ?? cause, judgement: judgeRun(observation), outputs });
  }
  return sightings;
}
