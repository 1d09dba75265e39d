// Finds the projects whose rules bear on a shell line. Most lines bear on none, and those load no parser.
import type { ReadableLine } from "../adapters/shell/line.ts";
import type { Rules } from "../config/rules.ts";
import { type LocalFiles, nameFor, sessionFiles } from "../workflows/projects/local_files.ts";
import { projectsAround, type SessionProjects } from "../workflows/projects/session_projects.ts";
import type { HookContext } from "./context.ts";
import type { HookEvent, ShellLine } from "./events.ts";

const MAY_CHANGE_FOLDER = /\b(cd|pushd)\b/;
const MAX_FOLDERS = 20;

/** A subagent works for its session, so they share what is remembered. */
export function sessionKey({ session }: HookEvent, { host }: Pick<HookContext, "host">): string {
  return nameFor(host, session);
}

export function filesOfSession(event: HookEvent, context: Pick<HookContext, "host" | "setup">): LocalFiles {
  return sessionFiles(context.setup.root, sessionKey(event, context));
}

export async function readLine({ line, folder, dialect }: ShellLine): Promise<ReadableLine | undefined> {
  const { readShellLine } = await import("../adapters/shell/line.ts");
  const read = readShellLine(line, { folder, dialect });
  return read.readable ? read : undefined;
}

/** Whether the line holds all of these words, however it quotes them. It may still only mention them. */
export function mayHoldWords(line: string, words: string[]): boolean {
  const bare = (text: string): string => text.replace(/\\\n|["'\\/\0$]/g, "");
  const text = bare(line);
  return words.every((word) => text.includes(bare(word)));
}

export function mayRunCheck({ line }: ShellLine, { checks }: Rules): boolean {
  return checks.some(({ spellings }) =>
    spellings.some((steps) => steps.every(({ words }) => mayHoldWords(line, words)))
  );
}

/** The folder where a call starts, and any that its line enters. */
export async function foldersOfCall(
  shell: ShellLine | undefined,
  cwd: string | undefined,
): Promise<(string | undefined)[]> {
  const entered = shell && MAY_CHANGE_FOLDER.test(shell.line) ? (await readLine(shell))?.foldersEntered ?? [] : [];
  return [shell?.folder ?? cwd, ...entered.slice(0, MAX_FOLDERS)];
}

export async function projectsOfLine(
  session: LocalFiles,
  shell: ShellLine | undefined,
  cwd: string | undefined,
): Promise<SessionProjects> {
  return await projectsAround(session, await foldersOfCall(shell, cwd));
}
