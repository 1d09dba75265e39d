import { reportedRefusal } from "../platform/internal_errors.ts";
import { isSupportedDeno, MINIMUM_DENO, PROGRAM_NAME, TARGET, VERSION } from "../platform/program.ts";
import { Refusal } from "../platform/refusal.ts";
import { type CommandEntry, DEFAULT_COMMAND, parseCommandLine, UsageError } from "./command.ts";
import { COMMANDS } from "./commands/table.ts";
import { commandHelp, overview } from "./help.ts";
import { print, warn, warnOfRefusal } from "./output.ts";
import { useAsStdin } from "./stdin.ts";

function asksForHelp(args: string[]): boolean {
  return args.includes("--help") || args.includes("-h");
}

/** Only the portable package runs on a Deno that it did not bring with it. */
function requireSupportedRuntime(): void {
  if (TARGET !== "portable" || isSupportedDeno(Deno.version.deno)) return;
  throw new Refusal("RUNTIME_TOO_OLD", `This is Deno ${Deno.version.deno}; ${MINIMUM_DENO} is the least`);
}

async function runCommand(name: string, args: string[]): Promise<number> {
  const { command } = await (COMMANDS[name] as CommandEntry).load();
  if (asksForHelp(args)) {
    print(commandHelp(name, command));
    return 0;
  }
  try {
    requireSupportedRuntime();
    return await command.run(...parseCommandLine(command, args)) ?? 0;
  } catch (error) {
    if (error instanceof UsageError) {
      warn(`${error.message}\nRun "${PROGRAM_NAME} ${name} --help" for usage.`);
      return command.usageExitCode ?? 2;
    }
    warnOfRefusal(reportedRefusal(error, `command ${name}`).body());
    return 1;
  }
}

/** For a line that names no command: lists the commands, either as help that was asked for or as a usage error. */
function showOverview(args: string[]): number {
  const [first = ""] = args;
  const isFamily = Object.keys(COMMANDS).some((name) => name.startsWith(`${first} `));
  const listing = overview(isFamily ? first : undefined);
  if (first === "help" || (asksForHelp(args) && (isFamily || first.startsWith("-")))) {
    print(listing);
    return 0;
  }
  const unknown = args.slice(0, isFamily ? 2 : 1).join(" ");
  const fault = isFamily && unknown === first ? `"${first}" needs one of its commands` : `Unknown command "${unknown}"`;
  warn(first ? `${fault}.\n\n${listing}` : listing);
  return 2;
}

/** Turns a command line into one command's exit code. `input` is standard input, if that has been read already. */
export async function run(args: string[], input?: Uint8Array): Promise<number> {
  useAsStdin(input);
  const [first = "", second] = args;
  if (first === "--version" || first === "-V") {
    print(`${PROGRAM_NAME} ${VERSION} (${TARGET}, deno ${Deno.version.deno})`);
    return 0;
  }
  if (Object.hasOwn(COMMANDS, `${first} ${second}`)) return await runCommand(`${first} ${second}`, args.slice(2));
  if (Object.hasOwn(COMMANDS, first)) return await runCommand(first, args.slice(1));
  if (first.startsWith("-") && !asksForHelp(args)) return await runCommand(DEFAULT_COMMAND, args);
  return showOverview(args);
}
