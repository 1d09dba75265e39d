import { PROJECT_ROOT } from "./project.ts";
import { buildPackage } from "./release/stages.ts";

/** Builds the program under test, and runs `deno test` against it. Returns the exit code. */
export async function runTests(binary: boolean, args: string[], env: Record<string, string> = {}): Promise<number> {
  const scratch = Deno.makeTempDirSync({ prefix: "packr-test-" });
  try {
    const program = Deno.env.get("PACKR_PROGRAM") ??
      await buildPackage(scratch, binary ? Deno.build.target : "portable");
    const { code } = await new Deno.Command(Deno.execPath(), {
      args: ["test", "--allow-all", "--no-check", "--parallel", ...args],
      cwd: PROJECT_ROOT,
      env: { ...env, PACKR_PROGRAM: program, PACKR_SCRATCH: scratch },
    }).spawn().status;
    return code;
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}
