// Builds the portable package from this checkout, and runs its `init`.
import { homedir } from "node:os";
import { join } from "node:path";
import { defineCommand } from "../src/cli/command.ts";
import { command as init } from "../src/cli/commands/setup/init.ts";
import { launchOf } from "../src/platform/program.ts";
import { buildPackage } from "./release/stages.ts";
import { runTask } from "./task.ts";

await runTask(
  "setup",
  defineCommand({
    operands: ["[DIR]"],
    options: init.options,
    example: "--host claude-code",
    async run(_values, [folder]) {
      const out = Deno.makeTempDirSync({ prefix: "packr-setup-" });
      try {
        const program = await buildPackage(out, "portable");
        const { command, args } = launchOf(program, [
          "init",
          ...folder ? [] : [join(homedir(), "packr")],
          ...Deno.args,
        ]);
        // A task runs in the checkout's root, and relative paths are meant from where it was typed.
        return (await new Deno.Command(command, { args, cwd: Deno.env.get("INIT_CWD") }).spawn().status).code;
      } finally {
        Deno.removeSync(out, { recursive: true });
      }
    },
  }),
);
