// An agent that runs one of these in its own shell would be recorded as its person. Denying them needs no store.
import { fileNameOf, mayHoldWords } from "../adapters/shell/command.ts";
import { PROGRAM_NAME, programPath } from "../platform/program.ts";
import type { Answer, HostCall, ShellLine } from "../hosts/event.ts";
import type { Lines } from "./context.ts";

/** A test holds that every command is either here or known to be open to agents. */
export const PERSON_COMMANDS = [
  "agent pause",
  "agent resume",
  "check record",
  "hook",
  "journal accept-clock",
  "journal redact",
  "journal restore",
  "journal start-afresh",
  "mission accept",
  "mission amend",
  "mission cancel",
  "mission reject",
  "mission release",
  "mission request",
  "note add",
  "note resolve",
  "operations allow",
  "operations resolve",
  "operator grant",
  "uninstall",
];

/** The program, its script, or its package with a version, a revision or a target. */
const OUR_FILE = new RegExp(`^${PROGRAM_NAME}($|[-.@#])`);

/** Options are skipped, with the value that any but `--json` is taken to have. */
export function operandsIn(args: string[]): string[] {
  if (args.includes("--help") || args.includes("-h")) return [];
  return args.filter((word, index) => !word.startsWith("-") && !/^--(?!json$)[\w-]+$/.test(args[index - 1] ?? ""));
}

function personCommandIn(args: string[]): string | undefined {
  const [first, second] = operandsIn(args);
  return PERSON_COMMANDS.find((command) => command === first || command === `${first} ${second}`);
}

/**
 * The arguments of each start of our program, in a line that may run one of these commands. This runs before every shell
 * call, so the parser is loaded only for a line that has all the words of one.
 */
export async function ourInvocationsIn(shell: ShellLine, lines: Lines, commands: string[]): Promise<string[][]> {
  const { line, dialect } = shell;
  const ownName = fileNameOf(programPath());
  if (![PROGRAM_NAME, ownName].some((name) => mayHoldWords(line.toLowerCase(), [name]))) return [];
  if (!commands.some((command) => mayHoldWords(line, command.split(" ")))) return [];
  const { invocationsIn } = await import("../adapters/shell/invocations.ts");
  const isOurs = (fileName: string): boolean => fileName === ownName || OUR_FILE.test(fileName);
  return invocationsIn(line, dialect, await lines.read(shell), isOurs);
}

export async function denyPersonCommand({ shell, hasUnreadLine }: HostCall, lines: Lines): Promise<Answer | undefined> {
  if (hasUnreadLine) {
    return {
      denial: "OPERATION_UNGUARDABLE: This line is too long to tell what it runs, so nothing in it ran. " +
        "Put its data in a file, and run a short line.",
    };
  }
  const command = shell && (await ourInvocationsIn(shell, lines, PERSON_COMMANDS)).map(personCommandIn).find(Boolean);
  if (!command) return undefined;
  return {
    denial:
      `OPERATOR_APPROVAL_REQUIRED: "${PROGRAM_NAME} ${command}" speaks for a person, so an agent may not run it. ` +
      "Nothing in this line ran. Show the command to your person, who can run it in their own terminal. " +
      "Do not run it another way.",
  };
}
