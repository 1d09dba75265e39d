import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

/** Git with an author, and with none of this machine's settings. */
export const GIT_ENV = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "a",
  GIT_AUTHOR_EMAIL: "a@example.com",
  GIT_COMMITTER_NAME: "a",
  GIT_COMMITTER_EMAIL: "a@example.com",
};

export function git(cwd, ...args) {
  const { status, stderr } = spawnSync("git", args, { cwd, env: { PATH: Deno.env.get("PATH"), ...GIT_ENV } });
  assert.equal(status, 0, String(stderr));
}

/** Makes the folder a repository with one commit. */
export function commitAll(root, ...except) {
  git(root, "init", "-q");
  git(root, "add", ".", ...except.map((path) => `:!${path}`));
  git(root, "commit", "-qm", "first");
}
