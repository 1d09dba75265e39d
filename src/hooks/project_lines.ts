// Finds the projects whose rules bear on a shell line. Most lines bear on none, and those load no parser.
import { formsOf } from "../adapters/shell/launchers.ts";
import type { ReadableLine } from "../adapters/shell/line.ts";
import { type LocalFiles, sessionFiles } from "../workflows/projects/local_files.ts";
import { projectsAround, type SessionProjects } from "../workflows/projects/session_projects.ts";
import type { HookContext } from "./context.ts";
import type { HookEvent, ShellLine } from "../hosts/event.ts";
import { folderNamedBy, mayChangeFolder } from "./relevance.ts";
import { sessionKey } from "./session_key.ts";

const MAX_FOLDERS = 20;

export function filesOfSession(event: HookEvent, context: Pick<HookContext, "host" | "setup">): LocalFiles {
  return sessionFiles(context.setup.root, sessionKey(event, context));
}

export async function readLine({ line, folder, dialect }: ShellLine): Promise<ReadableLine | undefined> {
  const { readShellLine } = await import("../adapters/shell/line.ts");
  const read = readShellLine(line, { folder, dialect });
  return read.readable ? read : undefined;
}

/** The folder where a call starts, and any that its line enters. */
async function foldersOfCall(
  shell: ShellLine | undefined,
  cwd: string | undefined,
): Promise<(string | undefined)[]> {
  const entered = shell && mayChangeFolder(shell) ? (await readLine(shell))?.foldersEntered ?? [] : [];
  return [shell?.folder ?? cwd, ...entered.slice(0, MAX_FOLDERS)];
}

/** The same, and the folder of each program that the line starts by a path: a script's project has a say in it. */
export async function foldersOfStartingCall(
  shell: ShellLine | undefined,
  cwd: string | undefined,
): Promise<(string | undefined)[]> {
  const folders = await foldersOfCall(shell, cwd);
  if (!shell || !/[\\/]/.test(shell.line)) return folders;
  const started = (await import("../adapters/shell/started.ts")).startedBy(shell.line, shell.dialect, shell.folder);
  const ofPrograms = (typeof started === "string" ? [] : started).flatMap(({ words, folder }) =>
    formsOf(words).flatMap(([program = ""]) => folderNamedBy(program, folder ?? shell.folder) ?? [])
  );
  return [...folders, ...ofPrograms.slice(0, MAX_FOLDERS)];
}

export async function projectsOfLine(
  session: LocalFiles,
  shell: ShellLine | undefined,
  cwd: string | undefined,
): Promise<SessionProjects> {
  return await projectsAround(session, await foldersOfCall(shell, cwd));
}
