import { parseArgs } from "node:util";
import { storableText } from "../platform/json.ts";
import { messageOf } from "../platform/refusal.ts";

export class UsageError extends Error {}

export interface Option {
  /** The placeholder that help shows. An option without one is a switch. */
  value?: string;
  multiple?: true;
  help: string;
}

type Values<Options> = {
  [Name in keyof Options]?: Options[Name] extends { multiple: true } ? string[]
    : Options[Name] extends { value: string } ? string
    : boolean;
};

export interface Command<Options extends Record<string, Option> = Record<string, Option>> {
  /** The operands as help shows them; those in square brackets are optional. */
  operands?: string[];
  options: Options;
  details?: string;
  example: string;
  usageExitCode?: number;
  /** Returns the exit code, or nothing for success. */
  run(values: Values<Options>, operands: string[]): number | void | Promise<number | void>;
}

export function defineCommand<const Options extends Record<string, Option>>(command: Command<Options>): Command {
  return command as Command;
}

export function parseCommandLine(command: Command, args: string[]): Parameters<Command["run"]> {
  const options = Object.fromEntries(
    Object.entries(command.options).map(([name, { value, multiple }]) => [
      name,
      { type: value ? "string" as const : "boolean" as const, multiple: multiple ?? false },
    ]),
  );
  let parsed: ReturnType<typeof parseArgs>;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw new UsageError(messageOf(error).replace(/\. To specify a positional.*/s, ""));
  }
  const { values, positionals } = parsed;
  const operands = command.operands ?? [];
  const missing = operands[positionals.length];
  if (missing && !missing.startsWith("[")) throw new UsageError(`${missing} is missing`);
  if (positionals.length > operands.length) {
    throw new UsageError(`Unexpected argument "${positionals[operands.length]}"`);
  }
  const [empty] = Object.entries(values).find(([, value]) => value === "") ?? [];
  if (empty) throw new UsageError(`--${empty} is empty`);
  return [values as Values<Record<string, Option>>, positionals];
}

export function required(name: string, value: string | undefined): string {
  if (value === undefined) throw new UsageError(`${name} is missing`);
  return value;
}

/** Splits NAME=VALUE at its first equals sign. */
export function assignment(option: string, text: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!name || !value) throw new UsageError(`${option} takes a name and a value joined by =`);
  return [name, value];
}

const MAX_STATEMENT_CHARS = 800;

/** Words that go on the record, and that agents will be shown. */
export function statement(name: string, value: string | undefined): string {
  const text = storableText(required(name, value)).trim();
  if (text && text.length <= MAX_STATEMENT_CHARS) return text;
  throw new UsageError(`${name} must hold 1 to ${MAX_STATEMENT_CHARS} characters`);
}

export function oneOf<Choice extends string>(
  name: string,
  value: string | undefined,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((candidate) => candidate === value);
  if (choice === undefined) throw new UsageError(`${name} must be one of: ${choices.join(", ")}`);
  return choice;
}
