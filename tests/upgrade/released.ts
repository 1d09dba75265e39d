import { join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { PROJECT_ROOT, runTool } from "../../scripts/project.ts";
import { launchOf } from "../../src/platform/program.ts";
import { scratch } from "../support/program.ts";

/** Builds the release of that commit from this repository's history. Undefined, and said aloud, where the history lacks it. */
export async function buildReleased(commit) {
  if ((await runToEnd({ command: "git", args: ["cat-file", "-e", commit] }, "", PROJECT_ROOT)).code !== 0) {
    console.error(`SKIPPED: the upgrade tests need commit ${commit}. In a shallow clone, run: git fetch --unshallow`);
    return undefined;
  }
  const folder = scratch();
  await runTool("git", ["archive", "--output", join(folder, "source.tar"), commit]);
  await runTool("tar", ["-xf", "source.tar"], folder);
  await runTool(Deno.execPath(), ["task", "build"], folder);
  const program = join(folder, "dist", "portable", "packr-agent-mcp.js");
  const launch = (...args) => launchOf(program, args);
  return { program, launch, cli: (...args) => runToEnd(launch(...args)) };
}
