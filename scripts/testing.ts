import { basename, join } from "node:path";
import { stageProgram } from "../src/install/replacing.ts";
import { IN_EMPTY_NETWORK, obstacleToEmptyNetwork } from "./hosts/namespace.ts";
import { hostPrograms } from "./hosts/programs.ts";
import { PROJECT_ROOT } from "./project.ts";
import { buildPackage } from "./release/stages.ts";

const DENO_TEST = ["test", "--allow-all", "--no-check", "--parallel"];

/** Git sets some of these for a hook. With them, a test's commits would go into the repository of whoever runs it. */
const REPOSITORY_VARIABLES = ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"];

/** Builds the program under test, and runs Deno with `args` against it, under `wrapper` if there is one. Returns the exit code. */
async function runAgainstProgram(
  binary: boolean,
  args: string[],
  env: Record<string, string> = {},
  wrapper: string[] = [],
): Promise<number> {
  for (const name of REPOSITORY_VARIABLES) Deno.env.delete(name);
  const scratch = Deno.makeTempDirSync({ prefix: "packr-test-" });
  try {
    const program = Deno.env.get("PACKR_PROGRAM") ??
      await buildPackage(scratch, binary ? Deno.build.target : "portable");
    // Every `init` of the portable script keeps its Deno. From here that is a hard link, and not a copy of 100 MB.
    const deno = join(scratch, "runtime", basename(Deno.execPath()));
    Deno.renameSync(stageProgram(deno, Deno.execPath()), deno);
    const [command, ...leading] = [...wrapper, deno];
    const { code } = await new Deno.Command(command, {
      args: [...leading, ...args],
      cwd: PROJECT_ROOT,
      env: { ...env, PACKR_PROGRAM: program, PACKR_SCRATCH: scratch },
    }).spawn().status;
    return code;
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

/** The same for code that starts real hosts, which get no network but loopback. */
export async function runWithHosts(binary: boolean, args: string[]): Promise<number> {
  const obstacle = await obstacleToEmptyNetwork();
  if (obstacle !== undefined) {
    console.error(`SKIPPED: the tests in real hosts need a network namespace, and this machine made none: ${obstacle}`);
    return 0;
  }
  return await runAgainstProgram(binary, args, { PACKR_HOST_PROGRAMS: await hostPrograms() }, IN_EMPTY_NETWORK);
}

export function runTests(binary: boolean, args: string[], env: Record<string, string> = {}): Promise<number> {
  return runAgainstProgram(binary, [...DENO_TEST, ...args], env);
}

export function runHostTests(binary: boolean, args: string[]): Promise<number> {
  return runWithHosts(binary, [...DENO_TEST, ...args]);
}
