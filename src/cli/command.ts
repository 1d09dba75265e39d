import { parseArgs, type ParseArgsOptionsConfig } from "node:util";
import { storableText } from "../platform/json.ts";
import { withoutProofs } from "../platform/redaction.ts";
import { messageOf } from "../platform/refusal.ts";

export class UsageError extends Error {}

export interface Option {
  /** The placeholder that help shows. An option without one is a switch. */
  value?: string;
  multiple?: true;
  /** Any other value is wrong usage. Shells complete these. */
  choices?: readonly string[];
  help: string;
}

type Values<Options> = {
  [Name in keyof Options]?: Options[Name] extends { multiple: true } ? string[]
    : Options[Name] extends { choices: readonly (infer Choice)[] } ? Choice
    : Options[Name] extends { value: string } ? string
    : boolean;
};

export interface Command<Options extends Record<string, Option> = Record<string, Option>> {
  /** The operands as help shows them; those in square brackets are optional. */
  operands?: string[];
  /** What shells complete for an operand, by its name. */
  operandChoices?: Record<string, readonly string[]>;
  options: Options;
  details?: string;
  example: string;
  usageExitCode?: number;
  /** Returns the exit code, or nothing for success. */
  run(values: Values<Options>, operands: string[]): number | void | Promise<number | void>;
}

export interface CommandEntry {
  summary: string;
  /** Lazy, so that a command evaluates only what it uses. */
  load(): Promise<{ command: Command }>;
}

/** What a line runs if it starts with an option. */
export const DEFAULT_COMMAND = "serve";

export function defineCommand<const Options extends Record<string, Option>>(command: Command<Options>): Command {
  return command as Command;
}

function parseOptions(command: Command, args: string[]): ReturnType<typeof parseArgs> {
  const options: ParseArgsOptionsConfig = {};
  for (const [name, { value, multiple = false }] of Object.entries(command.options)) {
    options[name] = { type: value ? "string" : "boolean", multiple };
  }
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    // Node's advice on positional arguments would mislead someone who only mistyped an option.
    throw new UsageError(messageOf(error).replace(/\. To specify a positional.*/s, ""));
  }
}

function checkOperands({ operands: expected = [] }: Command, given: string[]): void {
  const next = expected[given.length];
  if (next && !next.startsWith("[")) throw new UsageError(`${next} is missing`);
  if (given.length > expected.length) throw new UsageError(`Unexpected argument "${given[expected.length]}"`);
}

export function parseCommandLine(command: Command, args: string[]): Parameters<Command["run"]> {
  const { values, positionals } = parseOptions(command, args);
  checkOperands(command, positionals);
  for (const [name, value] of Object.entries(values)) {
    if (value === "") throw new UsageError(`--${name} is empty`);
    const choices = command.options[name]?.choices;
    if (!choices) continue;
    for (const given of [value].flat()) oneOf(`--${name}`, String(given), choices);
  }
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

/** Checks a person's free text, which will be stored in the record and shown to agents. */
export function statement(name: string, value: string | undefined, maxChars: number = MAX_STATEMENT_CHARS): string {
  const text = withoutProofs(storableText(required(name, value))).trim();
  if (text && text.length <= maxChars) return text;
  throw new UsageError(`${name} must hold 1 to ${maxChars} characters`);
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
