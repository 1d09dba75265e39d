import { type Command, parseCommandLine, UsageError } from "../src/cli/command.ts";
import { optionRows } from "../src/cli/help.ts";
import { messageOf } from "../src/platform/refusal.ts";

/** Gives a `deno task` script the program's own conventions for options, help and exit codes. */
export async function runTask(name: string, command: Command): Promise<never> {
  const usage = `Usage: deno task ${[name, ...command.operands ?? []].join(" ")} [OPTIONS]`;
  if (Deno.args.includes("--help")) {
    console.log([usage, optionRows(command), `Example: deno task ${name} ${command.example}`].join("\n\n"));
    Deno.exit(0);
  }
  try {
    Deno.exit(await command.run(...parseCommandLine(command, Deno.args)) ?? 0);
  } catch (error) {
    console.error(error instanceof UsageError ? `${error.message}\n${usage}` : messageOf(error));
    Deno.exit(error instanceof UsageError ? 2 : 1);
  }
}
