// A project's files at one moment, kept so that a later moment can be compared with it: the start of a session, of a
// turn, or of a line that runs a check.
import { join, posix } from "node:path";
import type { Tree } from "../../adapters/tree/scan.ts";
import type { Check, Project, Weakening } from "../../config/rules.ts";
import type { FileChange } from "../../domain/checks/outputs.ts";
import { documentsOf } from "../../domain/checks/states.ts";
import type { Snapshot } from "../../domain/sessions/session.ts";
import { isAnotherSessions, isMovedByGit } from "../../domain/sessions/stop_gate.ts";
import { sha256 } from "../../platform/digest.ts";
import { statIfPresent } from "../../platform/files.ts";
import { rulesOf } from "../../platform/ignore_rules.ts";
import { isInside } from "../../platform/paths.ts";
import type { SessionFile } from "../sessions/session_file.ts";
import type { ProjectFiles } from "./project_files.ts";
import { reportStamps } from "./reports.ts";
import { keepOutlines, weakenedSince } from "./weakening.ts";

const ID_CHARS = 20;
const MAX_OUTLINING_MS = 2000;

function keep(session: SessionFile, snapshot: Snapshot): string {
  const id = sha256(JSON.stringify(snapshot)).slice(0, ID_CHARS);
  session.keepSnapshot(id, snapshot);
  return id;
}

/**
 * Returns the ID of a snapshot of contents, or undefined if the files cannot be known. The first time for a project, it
 * also outlines the tests, which must be read before the session can change them.
 */
export function keepContents(session: SessionFile, files: ProjectFiles, project: Project): string | undefined {
  const { root, rules: { checks } } = project;
  const { tree } = files.of(project);
  if (!tree) return undefined;
  if (!session.state.projects[root]?.baseline) {
    const baseline = keepOutlines(session.workspace, project, tree, files.deadline.within(MAX_OUTLINING_MS));
    session.change({ kind: "tests_outlined", root, baseline });
  }
  return keep(session, {
    files: Object.fromEntries(tree.files().entries().map(([path, { content }]) => [path, [content]])),
    digests: Object.fromEntries(checks.map((check) => [check.name, tree.digest(check.files).digest])),
    folders: {},
    reports: {},
  });
}

/** What the session has done that can turn a failure of the check into a pass. */
export function weakenedBy(session: SessionFile, project: Project, check: Check, tree: Tree): Weakening[] {
  const baseline = session.state.projects[project.root]?.baseline;
  if (!baseline) return [];
  const { writes } = session.state;
  const all = weakenedSince(session.workspace, project, check, baseline, tree);
  if (all.length === 0) return all;
  // What Git brought from other commits, or a hook saw another session do, is not this session's doing.
  const [now, others] = [tree.files(), session.writesOfOthers(project.root, writes[0]?.from ?? 0)];
  return all.filter(({ file }) => {
    const changed = { path: join(project.root, file), modifiedAt: now.get(file)?.modifiedAtMs };
    const unedited = writes.filter(({ kind, paths }) =>
      kind !== "edits" || (paths?.includes(changed.path) ?? changed.modifiedAt === undefined)
    );
    return !isAnotherSessions(changed, writes, others) && !isMovedByGit(changed, unedited);
  });
}

/** For each of the session's projects that has checks and is still there. */
export function keepContentsOfAll(session: SessionFile, files: ProjectFiles): Record<string, string | undefined> {
  const projects = Object.values(session.state.projects).map(({ project }) => project);
  const watched = projects.filter(({ root, rules }) => rules.checks.length > 0 && statIfPresent(root));
  return Object.fromEntries(watched.map((project) => [project.root, keepContents(session, files, project)]));
}

export function outsideStamp(files: ProjectFiles, project: Project, check: Check): string | undefined {
  const tree = files.outside(project, check)?.tree;
  return tree &&
    sha256(tree.files().entries().map(([path, file]) => `${path}\0${file.content}${file.stamp}`).toArray().join("\0"));
}

/** Returns the ID of a snapshot for a line that is about to run these checks. */
export function keepStartOfRun(
  session: SessionFile,
  files: ProjectFiles,
  project: Project,
  checks: Check[],
): string | undefined {
  const { tree } = files.of(project);
  if (!tree) return undefined;
  return keep(session, {
    files: Object.fromEntries(tree.files().entries().map(([path, { content, stamp }]) => [path, [content, stamp]])),
    folders: Object.fromEntries(tree.folders().entries().map(([path, { names, stamp }]) => [path, [names, stamp]])),
    git: tree.gitStamp(),
    reports: Object.fromEntries(
      checks.flatMap(({ name, report }) => report ? [[name, reportStamps(project.root, report)]] : []),
    ),
    outside: checks.map((check) => outsideStamp(files, project, check)).find(Boolean),
  });
}

function matcherOf(patterns: string[] | undefined): (path: string) => boolean {
  const rules = patterns && rulesOf(patterns);
  return (path) => rules?.ignores(path) ?? true;
}

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

/** How the files that match the patterns differ from the snapshot. */
export function changesSince(then: Snapshot, tree: Tree, patterns: string[] | undefined): FileChange[] {
  const now = tree.files(patterns);
  const changes: FileChange[] = [];
  const steadyFolders = new Set<string>();
  for (const [path, { content, stamp }] of now) {
    const [oldContent, oldStamp = stamp] = Object.hasOwn(then.files, path) ? then.files[path] ?? [] : [];
    if (oldContent === content && oldStamp === stamp) steadyFolders.add(folderOf(path));
    else changes.push({ path, content, how: !oldContent ? "added" : oldContent === content ? "rewritten" : "changed" });
  }
  const [all, matches] = [patterns ? tree.files() : now, matcherOf(patterns)];
  for (const path of Object.keys(then.files)) {
    if (!all.has(path) && matches(path)) changes.push({ path, how: "removed" });
  }
  // Tools make and remove their scratch files at the root all the time, so only the folders below it are watched.
  steadyFolders.delete("");
  const explained = new Set(changes.map(({ path }) => folderOf(path)));
  for (const [path, { names, stamp }] of tree.folders()) {
    const [oldNames, oldStamp] = then.folders[path] ?? [];
    const isTouched = oldNames === names && oldStamp !== stamp;
    if (isTouched && steadyFolders.has(path) && !explained.has(path)) changes.push({ path, how: "entries" });
  }
  return changes.map((change) => ({ ...change, isAmongSource: steadyFolders.has(folderOf(change.path)) }));
}

export function foldersChangedSince({ folders }: Snapshot, tree: Tree): boolean {
  const now = tree.folders();
  return Object.entries(folders).some(([path, [, stamp]]) => now.get(path)?.stamp !== stamp);
}

/** The check's tests that were there when the session first read the project, and have since changed or gone. */
export function changedTests(session: SessionFile, root: string, { tests }: Check, tree: Tree): string[] {
  const atStart = tests && session.snapshot(session.state.projects[root]?.atSessionStart);
  const changes = atStart ? changesSince(atStart, tree, tests) : [];
  return changes.filter(({ how }) => how === "changed" || how === "removed").map(({ path }) => path).sort();
}

/** With no snapshot of the turn's start, as in a project that an edit was the first to reach, times have to do. */
function writtenInTurn({ state: { turn, writes } }: SessionFile, root: string, tree: Tree): string[] {
  const now = tree.files();
  const named = writes.flatMap(({ paths = [], to }) => to >= turn.since ? paths : [])
    .filter((path) => isInside(root, path))
    .map((path) => posix.join(...path.slice(root.length + 1).split(/[\\/]/)))
    .filter((path) => now.has(path) || !statIfPresent(join(root, path)));
  return [...new Set([...named, ...now.keys().filter((path) => (now.get(path)?.modifiedAtMs ?? 0) >= turn.since)])];
}

/** Gives, for a check, the paths among its files that changed in this turn, less documents, what another session changed and what Git moved. */
export function changesOfTurn(session: SessionFile, root: string, tree: Tree): (check: Check) => string[] {
  const { projects, turn, writes } = session.state;
  if (turn.phase === "clean") return () => [];
  const atStart = session.snapshot(projects[root]?.atTurnStart);
  const changed = atStart
    ? changesSince(atStart, tree, undefined).map(({ path }) => path)
    : writtenInTurn(session, root, tree);
  if (changed.length === 0) return () => [];
  const [now, own, others] = [
    tree.files(),
    writes.filter(({ to }) => to >= turn.since),
    session.writesOfOthers(root, turn.since),
  ];
  const paths = changed.filter((path) => {
    const file = { path: join(root, path), modifiedAt: now.get(path)?.modifiedAtMs };
    return !isAnotherSessions(file, own, others) && !isMovedByGit(file, own);
  });
  return (check) => {
    const isDocument = documentsOf(check);
    return paths.filter(matcherOf(check.files)).filter((path) => !isDocument(path));
  };
}

/** The digests of the check's files before the session changed anything: at its start, and at this turn's if that is so. */
export function digestsBeforeChanges(session: SessionFile, root: string, { name }: Check): string[] {
  const { atSessionStart, atTurnStart, wasChanged } = session.state.projects[root] ?? {};
  return [atSessionStart, wasChanged ? undefined : atTurnStart].flatMap((id) =>
    session.snapshot(id)?.digests?.[name] ?? []
  );
}
