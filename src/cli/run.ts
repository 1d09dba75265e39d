import { isSupportedDeno, MINIMUM_DENO, PROGRAM_NAME, TARGET, VERSION } from "../platform/program.ts";
import { asRefusal, Refusal } from "../platform/refusal.ts";
import { parseCommandLine, UsageError } from "./command.ts";
import { COMMANDS } from "./commands/table.ts";
import { commandHelp, overview } from "./help.ts";
import { print, warn, warnOfRefusal } from "./output.ts";

function asksForHelp(args: string[]): boolean {
  return args.includes("--help") || args.includes("-h");
}

async function runCommand(name: string, args: string[]): Promise<number> {
  const { command } = await (COMMANDS[name] as typeof COMMANDS[string]).load();
  if (asksForHelp(args)) {
    print(commandHelp(name, command));
    return 0;
  }
  try {
    if (TARGET === "portable" && !isSupportedDeno(Deno.version.deno)) {
      throw new Refusal("RUNTIME_TOO_OLD", `This is Deno ${Deno.version.deno}; ${MINIMUM_DENO} is the least`);
    }
    return await command.run(...parseCommandLine(command, args)) ?? 0;
  } catch (error) {
    if (error instanceof UsageError) {
      warn(`${error.message}\nRun "${PROGRAM_NAME} ${name} --help" for usage.`);
      return command.usageExitCode ?? 2;
    }
    warnOfRefusal(asRefusal(error).body());
    return 1;
  }
}

/** Turns a command line into one command's exit code. */
export async function run(args: string[]): Promise<number> {
  const [first = "", second] = args;
  if (first === "--version" || first === "-V") {
    print(`${PROGRAM_NAME} ${VERSION} (${TARGET}, deno ${Deno.version.deno})`);
    return 0;
  }
  if (Object.hasOwn(COMMANDS, `${first} ${second}`)) return await runCommand(`${first} ${second}`, args.slice(2));
  if (Object.hasOwn(COMMANDS, first)) return await runCommand(first, args.slice(1));
  if (first.startsWith("-") && !asksForHelp(args)) return await runCommand("serve", args);

  const family = Object.keys(COMMANDS).some((name) => name.startsWith(`${first} `)) ? first : undefined;
  if (first === "help" || (asksForHelp(args) && (family || first.startsWith("-")))) {
    print(overview(family));
    return 0;
  }
  warn((first ? `Unknown command "${args.slice(0, family ? 2 : 1).join(" ")}".\n\n` : "") + overview(family));
  return 2;
}
