import { IN_EMPTY_NETWORK, obstacleToEmptyNetwork } from "./hosts/namespace.ts";
import { hostPrograms } from "./hosts/programs.ts";
import { PROJECT_ROOT } from "./project.ts";
import { buildPackage } from "./release/stages.ts";

/** Builds the program under test, and runs `deno test` against it, under `wrapper` if there is one. Returns the exit code. */
export async function runTests(
  binary: boolean,
  args: string[],
  env: Record<string, string> = {},
  wrapper: string[] = [],
): Promise<number> {
  const scratch = Deno.makeTempDirSync({ prefix: "packr-test-" });
  try {
    const program = Deno.env.get("PACKR_PROGRAM") ??
      await buildPackage(scratch, binary ? Deno.build.target : "portable");
    const [command, ...leading] = [...wrapper, Deno.execPath()];
    const { code } = await new Deno.Command(command, {
      args: [...leading, "test", "--allow-all", "--no-check", "--parallel", ...args],
      cwd: PROJECT_ROOT,
      env: { ...env, PACKR_PROGRAM: program, PACKR_SCRATCH: scratch },
    }).spawn().status;
    return code;
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

/** The same for tests that start real hosts, which get no network but loopback. */
export async function runHostTests(binary: boolean, args: string[]): Promise<number> {
  const obstacle = await obstacleToEmptyNetwork();
  if (obstacle !== undefined) {
    console.error(`SKIPPED: the tests in real hosts need a network namespace, and this machine made none: ${obstacle}`);
    return 0;
  }
  return await runTests(binary, args, { PACKR_HOST_PROGRAMS: await hostPrograms() }, IN_EMPTY_NETWORK);
}
