import { join } from "node:path";

export const PROJECT_ROOT: string = join(import.meta.dirname as string, "..");

/** Runs a build tool and returns what it printed. A failure throws with the tool's own words. */
export async function runTool(command: string, args: string[], cwd: string = PROJECT_ROOT): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(command, {
    args,
    cwd,
    env: { NO_COLOR: "1", RUST_BACKTRACE: "0" },
  }).output();
  if (!success) throw new Error(new TextDecoder().decode(stderr).trim());
  return new TextDecoder().decode(stdout);
}
