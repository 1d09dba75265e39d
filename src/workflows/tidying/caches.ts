// Deletes the caches and session files of projects that have gone. The once rules that were remembered for a folder are
// never deleted: it may come back, on a branch without its packr.jsonc or with a broken one.
import type { Project } from "../../config/rules.ts";
import { type CachedFolder, FOLDER_NOTE, LocalFiles, projectCaches } from "../../config/state_directory.ts";
import { SESSION_VERSION } from "../../domain/sessions/session.ts";
import type { Deadline } from "../../platform/clock.ts";
import { foldersUpFrom, statIfPresent } from "../../platform/files.ts";
import { type SessionState, STATE_FILE } from "../sessions/session_file.ts";

const DAY_MS = 86_400_000;
const KEPT_UNUSED_DAYS = 30;
const LAST_TIDIED = "tidied";

function isOlder(files: LocalFiles, name: string, days: number): boolean {
  return files.ageOf(name) > days * DAY_MS;
}

const hasOnceRules = (project: Project | undefined): boolean => Boolean(project?.rules?.once?.length);

function forgetProject(projects: LocalFiles, key: string): void {
  const caches = new LocalFiles(projects.workspace, "projects", key);
  const kept = ["once", "rules"].filter((name) => hasOnceRules(caches.read<Project>(name)));
  if (kept.length === 0) return projects.remove(key);
  for (const name of caches.names()) if (!kept.includes(name)) caches.remove(name);
}

/** Where a disk is not mounted, the nearest folder that is left lies on another device. Its caches get longer. */
function hasGone(projects: LocalFiles, key: string): boolean {
  const folder = new LocalFiles(projects.workspace, "projects", key).read<CachedFolder>(FOLDER_NOTE);
  if (folder && statIfPresent(folder.path)) return false;
  const nearest = folder && [...foldersUpFrom(folder.path)].map(statIfPresent).find(Boolean);
  return (nearest !== undefined && nearest.dev === folder?.device) || isOlder(projects, key, KEPT_UNUSED_DAYS);
}

/** The roots of a session's projects. Undefined if a once rule may need the session, or it cannot be read. */
function rootsOfUnguarded(workspace: string, key: string): string[] | undefined {
  const state = new LocalFiles(workspace, "sessions", key).read<SessionState>(STATE_FILE);
  if (state?.version !== SESSION_VERSION || Object.keys(state.reserved).length > 0) return undefined;
  const isGuarded = Object.values(state.projects).some(({ project }) => hasOnceRules(project));
  return isGuarded ? undefined : Object.keys(state.projects);
}

function isSessionOver(sessions: LocalFiles, key: string): boolean {
  const { workspace } = sessions;
  const roots = isOlder(sessions, key, 1) ? rootsOfUnguarded(workspace, key) ?? [] : [];
  const isForgotten = (root: string): boolean =>
    !statIfPresent(projectCaches(workspace, root).path) && !statIfPresent(root);
  return roots.length > 0 && roots.every(isForgotten);
}

/** Returns false if time ran out. */
function forEachUntil(deadline: Deadline, files: LocalFiles, tidy: (key: string) => void): boolean {
  for (const key of files.names()) {
    if (deadline.hasPassed) return false;
    try {
      tidy(key);
    } catch {
      // A folder that cannot be looked at has not been seen to be gone, and must not stop a session from starting.
    }
  }
  return true;
}

/** At most once a day. What the deadline cuts short goes on at the next call. */
export function forgetGoneProjects(workspace: string, deadline: Deadline): void {
  const state = new LocalFiles(workspace);
  if (!isOlder(state, LAST_TIDIED, 1)) return;
  // It is noted first, so that a network disk which hangs can hold up only one session a day.
  state.write(LAST_TIDIED, null);
  const [projects, sessions] = [new LocalFiles(workspace, "projects"), new LocalFiles(workspace, "sessions")];
  const isDone = forEachUntil(deadline, projects, (key) => hasGone(projects, key) && forgetProject(projects, key)) &&
    forEachUntil(deadline, sessions, (key) => isSessionOver(sessions, key) && sessions.remove(key));
  if (!isDone) state.remove(LAST_TIDIED);
}

/** For when the program is removed. */
export function forgetAllCaches(workspace: string): void {
  const [projects, sessions] = [new LocalFiles(workspace, "projects"), new LocalFiles(workspace, "sessions")];
  for (const key of projects.names()) forgetProject(projects, key);
  for (const key of sessions.names()) if (rootsOfUnguarded(workspace, key)) sessions.remove(key);
}
