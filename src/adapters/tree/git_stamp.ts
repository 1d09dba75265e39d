// The traces that Git leaves when it moves a checkout's files, which remain after the files are back as they were.
import { join } from "node:path";
import { sha256 } from "../../platform/digest.ts";
import { entriesIfPresent, statIfPresent } from "../../platform/files.ts";
import { type Checkout, isLinkedWorktree } from "../../platform/repository.ts";
import { optionalGitText } from "./git_index.ts";

/** A log grows for months, and only its end matters. This is some hundreds of entries. */
const LOG_END_BYTES = 64 * 1024;
const NO_BRANCH = "(no branch)";

function lastEntriesOf(log: string): string[] {
  const info = statIfPresent(log);
  if (!info?.isFile) return [];
  using file = Deno.openSync(log);
  const start = file.seekSync(Math.max(0, info.size - LOG_END_BYTES), Deno.SeekMode.Start);
  const bytes = Buffer.alloc(info.size - start);
  const lines = bytes.toString("utf8", 0, file.readSync(bytes) ?? 0).split("\n");
  return lines.slice(start > 0 ? 1 : 0, -1);
}

/** Entries are dated in seconds, so the same move made twice can be told only by its count. */
function lastMoveOfHead(gitDirectory: string): string {
  const moves = lastEntriesOf(join(gitDirectory, "logs", "HEAD")).filter((entry) => !/^[^\t]*\tcommit\b/.test(entry));
  const last = moves.at(-1);
  return `${moves.filter((entry) => entry === last).length} ${last}`;
}

/** As the message of a stash names it. */
function branchOf(gitDirectory: string): string {
  return /^ref: refs\/heads\/(.*)/.exec(optionalGitText(join(gitDirectory, "HEAD")))?.[1] ?? NO_BRANCH;
}

/** All worktrees share one list of stashes. One made on a branch that another worktree has out is taken to be its own. */
function ownStashes(checkout: Checkout): string[] {
  const { gitDirectory, commonDirectory } = checkout;
  const entries = lastEntriesOf(join(commonDirectory, "logs", "refs", "stash"));
  if (entries.length === 0) return [];
  const worktrees = join(commonDirectory, "worktrees");
  const linked = entriesIfPresent(worktrees);
  const others = new Set(linked.map(({ name }) => branchOf(join(worktrees, name))));
  if (isLinkedWorktree(checkout)) others.add(branchOf(commonDirectory));
  others.delete(branchOf(gitDirectory));
  // An entry starts with the name of the one before it, which changes when that one is dropped.
  return entries.filter((entry) => !others.has(/\t(?:WIP on|On) ([^:]*):/.exec(entry)?.[1] ?? ""))
    .map((entry) => entry.slice(entry.indexOf(" ")));
}

export function gitStampOf(checkout: Checkout): string {
  const { gitDirectory } = checkout;
  const originalHead = join(gitDirectory, "ORIG_HEAD");
  return sha256(JSON.stringify([
    lastMoveOfHead(gitDirectory),
    ownStashes(checkout),
    // These are written even where logs are switched off.
    branchOf(gitDirectory),
    optionalGitText(originalHead),
    statIfPresent(originalHead)?.mtime,
    // A repository in the reftable format has none of the above. This list changes with any ref, so on a commit too.
    optionalGitText(join(gitDirectory, "reftable", "tables.list")),
  ]));
}
