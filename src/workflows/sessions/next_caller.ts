// Some hosts neither name the session in an MCP call nor let a hook add to its arguments. There the hook before a call
// of our tools leaves word of whose it is, and the server takes that word when the call arrives. Each running host has
// room for one word, so calls that start together wait their turn here.
import { LocalFiles, nameFor } from "../../config/state_directory.ts";
import { type Deadline, sleep } from "../../platform/clock.ts";
import type { HostAbilities } from "../../tools/host_abilities.ts";

type Caller = NonNullable<HostAbilities["session"]>;

/** With the host's ID for the call. */
type Word = Caller & { call?: string };

/** A call follows its hook at once. One that has not come by then was most likely refused by another hook. */
const PATIENCE_MS = 4000;

/** Somebody else's hook on the same call may be this slow. */
const LIFETIME_MS = 120_000;

const POLL_MS = 15;

const wordsIn = (workspace: string): LocalFiles => new LocalFiles(workspace, "callers");

function isOlderThan(words: LocalFiles, name: string, ms: number): boolean {
  return Math.abs(Date.now() - (words.writtenAt(name) ?? Date.now())) > ms;
}

/** `instance` tells one running host from another. */
export async function leaveCaller(
  workspace: string,
  instance: string,
  word: Word,
  deadline: Deadline,
): Promise<void> {
  const [words, name] = [wordsIn(workspace), nameFor(word.host, instance)];
  for (const other of words.names()) if (isOlderThan(words, other, LIFETIME_MS)) words.remove(other);
  // Hooks that are installed twice leave equal words of one call, which cannot start until both have.
  while (words.makeFolder() && JSON.stringify(words.writeOnce(name, word)) !== JSON.stringify(word)) {
    if (deadline.hasPassed || isOlderThan(words, name, PATIENCE_MS)) words.remove(name);
    else await sleep(POLL_MS);
  }
}

/** Undefined if no hook has left word, as when the hooks are off. */
export function takeCaller(workspace: string, host: string, instance: string): Caller | undefined {
  const [words, name] = [wordsIn(workspace), nameFor(host, instance)];
  const caller = isOlderThan(words, name, LIFETIME_MS) ? undefined : words.read<Caller>(name);
  if (caller) words.remove(name);
  return caller;
}
