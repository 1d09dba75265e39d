// Whether `handle` would certainly answer nothing and remember nothing. A property test holds the two together.
import { stateDirectoryOf } from "../config/state_directory.ts";
import { requirePrivateDirectory } from "../platform/private_files.ts";
import { sessionFiles } from "../workflows/projects/local_files.ts";
import { pinnedProjectsIfAll } from "../workflows/projects/project.ts";
import type { HookEvent } from "./events.ts";
import { mayHoldPersonCommand } from "./person_commands.ts";
import { isRelevant, mayBearOnRules, mayBeGuarded, mayChangeFolder, mayRunCheck } from "./relevance.ts";
import { sessionKey } from "./session_key.ts";

/** `root` is the workspace. Throws if its state folder is missing or exposed. */
export function isIdle(event: HookEvent, hook: { host: string; enforce: boolean; root: string }): boolean {
  if (isRelevant(event, hook.enforce)) return false;
  requirePrivateDirectory(stateDirectoryOf(hook.root));
  const { call, cwd } = event;
  if (!call || !mayBearOnRules(call)) return true;
  const { shell } = call;
  if (shell && (mayHoldPersonCommand(shell.line) || mayChangeFolder(shell))) return false;
  const projects = pinnedProjectsIfAll(sessionFiles(hook.root, sessionKey(event, hook)), shell?.folder ?? cwd);
  return projects?.every(({ rules }) => !mayBeGuarded(call, rules) && !(shell && mayRunCheck(shell, rules))) ?? false;
}
