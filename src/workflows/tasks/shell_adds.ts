// `mission add` cannot tell who runs it, and a hook never changes a line. So the hook before an agent's line leaves
// word of the adds in it, and the command looks for word of its own title.
import { LocalFiles, nameFor } from "../../config/state_directory.ts";
import type { HostSession } from "../agents/host_sessions.ts";
import { SessionFile } from "../sessions/session_file.ts";

export interface ShellAdd {
  hostSession: HostSession;
  cwd?: string;
  /** The keys of the session's file, and of the line among its running calls. */
  session: string;
  call: string;
  /** Digests of the arguments. */
  words: string[];
  /** A title comes from a variable or from another command, so it may be any. */
  hasUnknownTitle: boolean;
}

/** A session that was killed never reports the end of its line. */
const LIFETIME_MS = 3_600_000;
/** A line that is sent to the background is reported as ended before its commands have started. */
const BACKGROUND_START_MS = 60_000;

const addsIn = (workspace: string): LocalFiles => new LocalFiles(workspace, "adds");

export const digestOfWord = (word: string): string => nameFor("word", word);

export function leaveShellAdd(workspace: string, add: ShellAdd): void {
  const adds = addsIn(workspace);
  adds.removeOlderThan(LIFETIME_MS);
  adds.write(nameFor(add.session, add.call), add);
}

/**
 * The agent's line that is adding this title, if any is. In a terminal, which a person has and an agent mostly has not,
 * only a running line with this very title counts.
 */
export async function findShellAdd(
  workspace: string,
  title: string,
  inTerminal: boolean,
): Promise<ShellAdd | undefined> {
  const adds = addsIn(workspace);
  let likely: ShellAdd | undefined;
  for (const name of adds.names().sort((a, b) => adds.ageOf(a) - adds.ageOf(b))) {
    const [add, age] = [adds.read<ShellAdd>(name), adds.ageOf(name)];
    if (!add || age > LIFETIME_MS) continue;
    const isRunning = add.call in (await SessionFile.open(workspace, add.session)).state.running;
    const hasTitle = add.words.includes(digestOfWord(title));
    if (isRunning && hasTitle) return add;
    if (isRunning ? add.hasUnknownTitle : hasTitle && age < BACKGROUND_START_MS) likely ??= add;
  }
  return inTerminal ? undefined : likely;
}
