// Whether `handle` would certainly answer nothing and remember nothing. A property test holds the two together.
import { stateDirectoryOf } from "../config/state_directory.ts";
import { requirePrivateDirectory } from "../platform/private_files.ts";
import { sessionFiles } from "../workflows/projects/local_files.ts";
import { pinnedProjectsIfAll } from "../workflows/projects/project.ts";
import type { HookEvent, ShellLine } from "../hosts/event.ts";
import { mayHoldPersonCommand } from "./person_commands.ts";
import { folderNamedBy, isRelevant, mayBearOnRules, mayBeGuarded, mayChangeFolder, mayRunCheck } from "./relevance.ts";
import { sessionKey } from "./session_key.ts";

const MAX_FOLDERS = 10;

/** Without a parser, any path in the line may be a program's. Undefined if a variable or an escape may hide one. */
function foldersIn({ line, folder }: ShellLine): string[] | undefined {
  if (!/[\\/]/.test(line)) return [];
  if (/\$|\\\s/.test(line)) return undefined;
  const quoted = line.match(/"[^"]*"|'[^']*'/g) ?? [];
  const words = [...line.split(/[\s;&|()<>`]+/), ...quoted].map((word) => word.replace(/["']/g, ""));
  const folders = new Set(words.flatMap((word) => folderNamedBy(word, folder) ?? []));
  return folders.size > MAX_FOLDERS ? undefined : [...folders];
}

/** `root` is the workspace. Throws if its state folder is missing or exposed. */
export function isIdle(event: HookEvent, hook: { host: string; enforce: boolean; root: string }): boolean {
  if (isRelevant(event, hook.enforce)) return false;
  requirePrivateDirectory(stateDirectoryOf(hook.root));
  const { call, cwd } = event;
  if (!call || !mayBearOnRules(call)) return true;
  const { shell } = call;
  if (shell && (mayHoldPersonCommand(shell.line) || mayChangeFolder(shell))) return false;
  const named = shell ? foldersIn(shell) : [];
  const session = sessionFiles(hook.root, sessionKey(event, hook));
  const projects = named && pinnedProjectsIfAll(session, [shell?.folder ?? cwd, ...named]);
  return projects?.every(({ rules }) => !mayBeGuarded(call, rules) && !(shell && mayRunCheck(shell, rules))) ?? false;
}
