// A small project whose checks are real programs, in a workspace of its own.
import { join } from "node:path";
import { loadSetup } from "../../src/config/setup.ts";
import { ProjectFiles } from "../../src/workflows/checks/project_files.ts";
import { scanned, statusesOf } from "../../src/workflows/checks/statuses.ts";
import { findProject } from "../../src/workflows/projects/project.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { scratch } from "./program.ts";
import { inProcess, SimulatedSession, writeFiles } from "./simulated_host.ts";

/** `npm test` exits with the number in src/test, and `npm run lint` with that in src/lint. */
const NPM = `#!/bin/sh
cd "$(dirname "$0")/.."
echo SECRET-OUTPUT
[ -f extra.sh ] && . ./extra.sh
[ "$1" = run ] && shift
exit "$(cat "src/$1")"
`;

export const CHECKS = {
  test: { command: "npm test", tests: ["tests/**"] },
  lint: { command: ["npm run lint", "npm lint"], files: ["src/**"] },
};

export async function checkedProject(rules: object = { checks: CHECKS }, files = {}) {
  const [root, home] = [scratch(), scratch()];
  const basics = { "bin/npm": NPM, "src/test": "0", "src/lint": "0", "tests/one.js": "1", "README.md": "npm test" };
  writeFiles(root, { "packr.jsonc": rules, ...basics, ...files });
  const workspace = openWorkspace(await loadSetup({ workspace: home }));
  const standings = async () => {
    const subject = scanned(new ProjectFiles(home), await findProject(home, root));
    const all = await workspace.store.read((tx) => statusesOf(tx, subject));
    return Object.fromEntries(all.map((standing) => [standing.name, standing]));
  };
  return {
    root,
    home,
    workspace,
    where: ["--workspace", home],
    standings,
    state: async (name = "test") => (await standings())[name].state,
    /** As an editor outside the host would. */
    write: (changes) => writeFiles(root, changes),
    remove: (path) => Deno.removeSync(join(root, path)),
    async session(host, deliver = inProcess(workspace)) {
      const session = new SimulatedSession(host, root, deliver);
      await session.start();
      await session.prompt();
      return session;
    },
    [Symbol.asyncDispose]: () => workspace.store.close(),
  };
}
