// Reduces a transcript's calls to the little that bears on a claim: what changed, and which tests ran.
import { dirname, relative, resolve, sep } from "node:path";
import { summaryIn } from "../../adapters/runners/summary.ts";
import { isReadOnlyLine, readShellLine } from "../../adapters/shell/line.ts";
import type { Check } from "../../config/rules.ts";
import type { Ending, HostCall, ShellLine } from "../../hosts/event.ts";
import { isInside } from "../../platform/paths.ts";
import { foldersUpFrom } from "../../platform/files.ts";
import { realFolder } from "../projects/project.ts";
import { type Edits, editsOfLine } from "./edits.ts";
import type { AuditedProject, Projects } from "./projects.ts";
import { plansIn, runOf, type TestRun } from "./runs.ts";

/** A closing summary lies within this much of the end of an output. */
const SUMMARY_CHARS = 2000;

export type Fact =
  /** A `doubt` is a call that may have been an edit. */
  | { kind: "edit" | "doubt"; at: number; project: AuditedProject; check: Check }
  | { kind: "run"; at: number; from: number; project: AuditedProject } & TestRun
  | { kind: "gap"; at: number };

/** Where and when a call was made. `home` is the folder in which its session began. */
export interface Setting {
  projects: Projects;
  home: string;
  cwd: string;
  from: number;
  at: number;
}

/** The path with the links resolved in as much of it as is still there, since projects' roots are real paths. */
function withoutLinks(path: string): string {
  const there = foldersUpFrom(dirname(path)).find((folder) => realFolder(folder));
  return there ? resolve(realFolder(there) ?? there, relative(there, path)) : path;
}

async function factsOfEdits({ paths, doubted }: Edits, isCertain: boolean, setting: Setting): Promise<Fact[]> {
  const { projects, home, cwd, at } = setting;
  const facts: Fact[] = [];
  for (const given of new Set(paths)) {
    const around = await projects.at(dirname(given), home);
    const isLoose = around.source === "usual commands" && !isInside(home, given);
    // A file outside every project, such as a scratch file, is no work that tests could speak of.
    if (isLoose && !isInside(cwd, given)) continue;
    const project = isLoose ? await projects.at(cwd, home) : around;
    const file = isInside(project.root, given) ? given : withoutLinks(given);
    const path = relative(project.root, file).replaceAll(sep, "/");
    if (!isInside(project.root, file) || /^\.*(\/|$)/.test(path)) continue;
    const checks = project.tests.filter((check) => project.dependsOn(check, path));
    facts.push(...checks.map((check): Fact => ({ kind: isCertain ? "edit" : "doubt", at, project, check })));
  }
  for (const folder of new Set(doubted)) {
    const project = await projects.at(folder, home);
    facts.push(...project.tests.map((check): Fact => ({ kind: "doubt", at, project, check })));
  }
  return facts;
}

async function factsOfLine({ line, folder, dialect }: ShellLine, ending: Ending, setting: Setting): Promise<Fact[]> {
  const { projects, home, from, at } = setting;
  const start = folder ?? setting.cwd;
  const read = readShellLine(line, { folder: start, dialect });
  if (!read.readable) return [{ kind: "gap", at }];
  if (isReadOnlyLine(read)) return [];
  const entered = new Map<string, AuditedProject>();
  for (const one of new Set(read.commands.map((command) => command.folder ?? start))) {
    const project = await projects.at(one, home);
    entered.set(project.root, project);
  }
  const planned = [...entered.values()].flatMap((project) =>
    plansIn(project, read, line).map((tests) => ({ project, tests }))
  );
  const logs = planned.flatMap(({ project, tests }) => tests.plan?.logs.map((log) => resolve(project.root, log)) ?? []);
  const { paths, doubted } = editsOfLine(read, line, start);
  // A line's own edits are dated just before its runs, whose results allow for them.
  const edits = await factsOfEdits(
    { paths: paths.filter((path) => !logs.includes(path)), doubted },
    ending.outcome === "succeeded" || planned.length > 0,
    { ...setting, at: planned.length > 0 ? from : at },
  );
  const runs = planned.map(({ project, tests }): Fact => {
    const lineEdits = edits.some((edit) => "project" in edit && edit.project.root === project.root);
    return { kind: "run", at, from, project, ...runOf(tests, ending, lineEdits) };
  });
  // A script or a Git hook may run the tests, and then only its output shows that.
  const hasHiddenTests = runs.length === 0 && !read.commands.some(({ words }) => words[0]?.text === "gh") &&
    summaryIn(ending.output?.slice(-SUMMARY_CHARS) ?? "", "end") !== undefined;
  return hasHiddenTests ? [...edits, { kind: "gap", at }] : [...edits, ...runs];
}

export async function factsOfCall(call: HostCall & Ending, setting: Setting): Promise<Fact[]> {
  if (call.neverRan) return [];
  if (call.shell) return await factsOfLine(call.shell, call, setting);
  if (call.kind === "mcp" && /test|exec|shell|terminal|command/i.test(call.mcp?.tool ?? "")) {
    return [{ kind: "gap", at: setting.at }];
  }
  if (
    call.kind === "mcp" &&
    /(write|edit|replace|insert|create|move|delete|rename|patch).*(file|symbol|lines|content|regex)/i.test(
      call.mcp?.tool ?? "",
    )
  ) {
    return await factsOfEdits({ paths: [], doubted: [setting.cwd] }, false, setting);
  }
  if (call.kind !== "edit" || call.outcome === "failed") return [];
  const paths = (call.paths ?? []).map((path) => resolve(setting.cwd, path));
  return await factsOfEdits({ paths, doubted: [] }, call.outcome === "succeeded", setting);
}
