import { type Command, type CommandEntry, DEFAULT_COMMAND, defineCommand, oneOf } from "../command.ts";
import { fishScript } from "../completion/fish.ts";
import { grammarOf } from "../completion/grammar.ts";
import { bashScript, zshScript } from "../completion/posix.ts";
import { powerShellScript } from "../completion/powershell.ts";
import { print } from "../output.ts";

const SCRIPTS = { bash: bashScript, zsh: zshScript, fish: fishScript, powershell: powerShellScript };
const SHELLS = Object.keys(SCRIPTS) as (keyof typeof SCRIPTS)[];

/** Is given the table of commands, because that table lists this command too. */
export function completionsCommand(table: Record<string, CommandEntry>): Command {
  return defineCommand({
    operands: ["SHELL"],
    operandChoices: { SHELL: SHELLS },
    options: {},
    details: `SHELL is one of: ${SHELLS.join(", ")}. Load the script from the shell's start-up file.`,
    example: "bash > ~/.local/share/bash-completion/completions/packr-agent-mcp",
    async run(_, [name]) {
      const script = SCRIPTS[oneOf("SHELL", name, SHELLS)];
      const declared = await Promise.all(
        Object.entries(table).map(async ([name, { summary, load }]) => ({ name, summary, ...await load() })),
      );
      print(script(grammarOf(declared, DEFAULT_COMMAND)));
    },
  });
}
