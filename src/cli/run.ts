import { PROGRAM_NAME, TARGET, VERSION } from "../platform/program.ts";
import { type CommandEntry, DEFAULT_COMMAND, runCommand } from "./command.ts";
import { COMMANDS } from "./commands/table.ts";
import { commandHelp, overview } from "./help.ts";
import { print, warn } from "./output.ts";

function asksForHelp(args: string[]): boolean {
  return args.includes("--help") || args.includes("-h");
}

async function runNamed(name: string, args: string[]): Promise<number> {
  const { command } = await (COMMANDS[name] as CommandEntry).load();
  if (!asksForHelp(args)) return await runCommand(name, command, args);
  print(commandHelp(name, command));
  return 0;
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

/** Turns a command line into one command's exit code. */
export async function run(args: string[]): Promise<number> {
  const [first = "", second] = args;
  if (first === "--version" || first === "-V") {
    print(`${PROGRAM_NAME} ${VERSION} (${TARGET}, deno ${Deno.version.deno})`);
    return 0;
  }
  if (Object.hasOwn(COMMANDS, `${first} ${second}`)) return await runNamed(`${first} ${second}`, args.slice(2));
  if (Object.hasOwn(COMMANDS, first)) return await runNamed(first, args.slice(1));
  if (first.startsWith("-") && !asksForHelp(args)) return await runNamed(DEFAULT_COMMAND, args);
  return showOverview(args);
}
