// What a command is, and how its options, operands and standard input are read.
import { parseArgs, type ParseArgsOptionsConfig } from "node:util";
import { isSupportedDeno, MINIMUM_DENO, PROGRAM_NAME, TARGET } from "../platform/program.ts";
import { messageOf, Refusal } from "../platform/refusal.ts";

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
  /** The operands as help shows them; those in square brackets are optional, and `[NAME...]` may be many. */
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
  if (expected.at(-1)?.endsWith("...]")) return;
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

export function oneOf<Choice extends string>(
  name: string,
  value: string | undefined,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((candidate) => candidate === value);
  if (choice === undefined) throw new UsageError(`${name} must be one of: ${choices.join(", ")}`);
  return choice;
}

const USUAL_BYTES = 262_144;

/** Returns how much of the buffer is full. */
function fill(buffer: Uint8Array, from: number): number {
  let size = from;
  while (size < buffer.length) {
    const count = Deno.stdin.readSync(buffer.subarray(size));
    if (count === null) break;
    size += count;
  }
  return size;
}

/** A large input goes into one buffer, so that it is never held twice. Merely to make that buffer is slow. */
function readAtMost(maxBytes: number): Uint8Array {
  const usual = new Uint8Array(Math.min(maxBytes, USUAL_BYTES));
  const size = fill(usual, 0);
  if (size < usual.length) return usual.subarray(0, size);
  const large = new Uint8Array(maxBytes);
  large.set(usual);
  return large.subarray(0, fill(large, size));
}

export function readStdin(maxBytes: number): Uint8Array {
  const bytes = readAtMost(maxBytes + 1);
  if (bytes.length > maxBytes) throw new Refusal("INVALID_ARGUMENTS", `Standard input is over ${maxBytes} bytes`);
  return bytes;
}

/** Only the portable package runs on a Deno that it did not bring with it. */
function requireSupportedRuntime(): void {
  if (TARGET !== "portable" || isSupportedDeno(Deno.version.deno)) return;
  throw new Refusal("RUNTIME_TOO_OLD", `This is Deno ${Deno.version.deno}; ${MINIMUM_DENO} is the least`);
}

/** Returns the exit code. What prints a failure is loaded only if there is one. */
export async function runCommand(name: string, command: Command, args: string[]): Promise<number> {
  try {
    requireSupportedRuntime();
    return await command.run(...parseCommandLine(command, args)) ?? 0;
  } catch (error) {
    const { warn, warnOfRefusal } = await import("./output.ts");
    if (error instanceof UsageError) {
      warn(`${error.message}\nRun "${PROGRAM_NAME} ${name} --help" for usage.`);
      return command.usageExitCode ?? 2;
    }
    const { reportedRefusal } = await import("../platform/internal_errors.ts");
    warnOfRefusal(reportedRefusal(error, `command ${name}`).body());
    return 1;
  }
}
