// What a session remembers of its present turn, so that a stop can tell whether the turn changed a check's files.
import type { Tree } from "../../adapters/tree/scan.ts";
import type { Check } from "../../config/rules.ts";
import type { LocalFiles } from "../projects/local_files.ts";
import { ofProject, type Project } from "../projects/project.ts";
import { rememberTests, scanProject } from "./project_files.ts";
import { EDITED_SUFFIX } from "./turn_marks.ts";

const TURN_SUFFIX = ".turn";

/** For each check, the digest of its files when the turn began. */
type TurnStart = Record<string, string>;

export function hasTurnStart(session: LocalFiles, { root }: Project): boolean {
  return session.writtenAt(ofProject(root, TURN_SUFFIX)) !== undefined;
}

export function noteTurnStart(session: LocalFiles, project: Project, tree: Tree | undefined): void {
  const { root, rules } = project;
  session.remove(ofProject(root, EDITED_SUFFIX));
  if (!tree) return session.remove(ofProject(root, TURN_SUFFIX));
  rememberTests(session, project, tree);
  const start = Object.fromEntries(rules.checks.map(({ name, files }) => [name, tree.digest(files).digest]));
  session.write(ofProject(root, TURN_SUFFIX), start);
}

/** For a line that is about to enter projects, so that what it changes there is seen. */
export function noteEntering(session: LocalFiles, projects: Project[]): void {
  for (const project of projects.filter(({ rules }) => rules.checks.length > 0)) {
    const isKnown = hasTurnStart(session, project) || session.writtenAt(ofProject(project.root, EDITED_SUFFIX));
    if (!isKnown) noteTurnStart(session, project, scanProject(session.workspace, project).tree);
  }
}

/** In a project that an edit was the first to reach, or whose files cannot be known, only that edit shows a change. */
export function checksWithChangedFiles(session: LocalFiles, { root, rules }: Project, tree: Tree | undefined): Check[] {
  const start = session.read<TurnStart>(ofProject(root, TURN_SUFFIX));
  if (start && tree) return rules.checks.filter(({ name, files }) => start[name] !== tree.digest(files).digest);
  return session.writtenAt(ofProject(root, EDITED_SUFFIX)) === undefined ? [] : rules.checks;
}
