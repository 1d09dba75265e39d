// An agent that runs one of these in its own shell would be recorded as its person. Denying them needs no store.
import { fileNameOf } from "../adapters/shell/command.ts";
import { PROGRAM_NAME, programPath } from "../platform/program.ts";
import type { Answer, HookEvent } from "../hosts/event.ts";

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
  "operations allow",
  "operations resolve",
  "operator grant",
  "operator resume",
];

/** The program, its script, or its package with a version, a revision or a target. */
const OUR_FILE = new RegExp(`^${PROGRAM_NAME}($|[-.@#])`);

/** Options are skipped, with the value that any but `--json` is taken to have. */
function personCommandIn(args: string[]): string | undefined {
  if (args.includes("--help") || args.includes("-h")) return undefined;
  const [first, second] = args.filter((word, index) =>
    !word.startsWith("-") && !/^--(?!json$)[\w-]+$/.test(args[index - 1] ?? "")
  );
  return PERSON_COMMANDS.find((command) => command === first || command === `${first} ${second}`);
}

/** This runs before every shell call, so the parser is loaded only for a line that has all the words. */
export function mayHoldPersonCommand(line: string): boolean {
  if (!PERSON_COMMANDS.some((command) => command.split(" ").every((word) => line.includes(word)))) return false;
  return [PROGRAM_NAME, fileNameOf(programPath())].some((name) => line.toLowerCase().includes(name));
}

export async function denyPersonCommand({ call }: HookEvent): Promise<Answer | undefined> {
  if (!call?.shell || !mayHoldPersonCommand(call.shell.line)) return undefined;
  const { line, dialect } = call.shell;
  const ownName = fileNameOf(programPath());
  const { invocationsIn } = await import("../adapters/shell/invocations.ts");
  const isOurs = (fileName: string): boolean => fileName === ownName || OUR_FILE.test(fileName);
  const command = invocationsIn(line, dialect, isOurs).map(personCommandIn).find(Boolean);
  if (!command) return undefined;
  return {
    denial:
      `OPERATOR_APPROVAL_REQUIRED: "${PROGRAM_NAME} ${command}" speaks for a person, so an agent may not run it. ` +
      "Nothing in this line ran. Show the command to your person, who can run it in their own terminal. " +
      "Do not run it another way.",
  };
}
