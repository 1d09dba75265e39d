import { DESCRIPTION, PROGRAM_NAME } from "../platform/program.ts";
import type { Command } from "./command.ts";
import { COMMANDS } from "./commands/table.ts";
import { columns } from "./output.ts";

/** Lists every command, or those of one family, such as "journal". */
export function overview(family?: string): string {
  const entries = Object.entries(COMMANDS).filter(([name]) => !family || name.startsWith(`${family} `));
  return [
    DESCRIPTION,
    `Usage: ${PROGRAM_NAME} COMMAND [OPTIONS]`,
    columns(entries.map(([name, { summary }]) => ["", name, summary])),
    `Example: ${PROGRAM_NAME} --workspace /srv/project`,
    "COMMAND --help explains a command; --version names this build.\nExit codes: 0 success, 1 refusal or failure, 2 wrong usage.",
  ].join("\n\n");
}

export function optionRows({ options }: Command): string {
  return columns(Object.entries(options).map(([option, { value, help }]) => ["", `--${option} ${value ?? ""}`, help]));
}

export function commandHelp(name: string, command: Command): string {
  return [
    `${COMMANDS[name]?.summary}.`,
    `Usage: ${[PROGRAM_NAME, name, ...command.operands ?? []].join(" ")} [OPTIONS]`,
    command.details,
    optionRows(command),
    `Example: ${PROGRAM_NAME} ${name} ${command.example}`,
  ].filter(Boolean).join("\n\n");
}
