// Follows a command to what it really starts: through launchers such as `npx`, the wrappers that a project vouches for,
// and its named scripts. Checks and once rules both read commands this way.
import { resolve } from "node:path";
import { fileNameOf, type ShellCommand } from "../shell/command.ts";
import { behindLauncher } from "../shell/launchers.ts";
import { readShellLine } from "../shell/line.ts";
import { behindVouchedWrapper } from "../shell/wrapping_programs.ts";
import { bodyOf } from "./bodies.ts";
import { type ScriptCall, scriptCallIn } from "./calls.ts";

const MAX_DEPTH = 8;
const MAX_STEPS = 200;

/** These start a command as it is. `sudo` and `xargs` do not: one changes its user, the other its arguments. */
export const PLAIN_WRAPPERS = new Set(
  "bash builtin command dash env eval exec gtimeout nice nohup setsid sh stdbuf time timeout zsh".split(" "),
);

export interface Step {
  /** As it stands in its own line: the agent's, or a script's. */
  command: ShellCommand;
  /** The program and its arguments. One that the shell expands starts with a NUL, since `'*.js'` is not `*.js`. */
  words: string[];
  /** By name. A value that is not plain text is a NUL. */
  variables: Record<string, string>;
  folder: string | undefined;
  /** Wrappers and launchers' options that may change what it does. */
  oddities: string[];
  /** Present if it runs a named script. Its folder is then where that script runs, if `file` was found. */
  script?: ScriptCall & { file?: string };
  /** The script's own commands, if they could be read. */
  steps?: Step[];
}

/** A variable that is not exported here may have been before the line, and by custom those are in capitals. */
function variablesOf({ assignments }: ShellCommand): Record<string, string> {
  const reaching = assignments.filter(({ name, exported }) => exported || name === name.toUpperCase());
  return Object.fromEntries(reaching.map(({ name, value }) => [name, value ?? "\0"]));
}

class StepReader {
  #count = 0;

  /** Each wrapper is its leading words. */
  constructor(private readonly wrappers: string[][]) {}

  #unwrapped(step: Step): Step {
    const { words, variables, oddities } = step;
    const program = fileNameOf(words[0] ?? "");
    const vouched = behindVouchedWrapper(words, this.wrappers);
    const inner = vouched ? { words: vouched, oddities: [] } : behindLauncher(words);
    if (!inner?.words.length) return step;
    const count = program === "cross-env" ? inner.words.findIndex((word) => !/^\w+=/.test(word)) : 0;
    const assigned = inner.words.slice(0, count).map((word) => word.split(/=(.*)/s, 2));
    return this.#unwrapped({
      ...step,
      words: inner.words.slice(count),
      variables: { ...variables, ...Object.fromEntries(assigned) },
      oddities: [...oddities, ...inner.oddities],
    });
  }

  read(command: ShellCommand, outer: Pick<Step, "variables" | "oddities">, depth: number): Step {
    return this.#followed(
      this.#unwrapped({
        command,
        words: command.words.map(({ text, literal }) => literal ? text : `\0${text}`),
        variables: { ...outer.variables, ...variablesOf(command) },
        folder: command.folder,
        oddities: [...outer.oddities, ...command.wrappers.filter((wrapper) => !PLAIN_WRAPPERS.has(wrapper))],
      }),
      depth,
    );
  }

  #followed(step: Step, depth: number): Step {
    const call = scriptCallIn(step.words);
    if (!call || step.folder === undefined) return call ? { ...step, script: call } : step;
    const body = bodyOf(call, step.folder);
    const folder = body?.folder ?? resolve(step.folder, call.folder ?? ".");
    if (call.mayBeProgram && body && body.line === undefined && call.options.length === 0) {
      return { ...step, words: [...call.names, ...call.args], folder: resolve(step.folder, call.folder ?? ".") };
    }
    const script = { ...step, folder, script: { ...call, file: body?.file } };
    // An option of the runner's may choose other packages, another file or other values.
    const isPlain = call.options.length === 0 && !call.args.some((word) => word.startsWith("\0"));
    if (!body?.line || !isPlain || depth >= MAX_DEPTH) return script;
    const line = readShellLine(body.line, { folder, dialect: "bash" });
    if (!line.readable || (this.#count += line.commands.length) > MAX_STEPS) return script;
    return { ...script, steps: line.commands.map((command) => this.read(command, step, depth + 1)) };
  }
}

/** One step for each command, in the same order. `wrappers` are the project's, each as its leading words. */
export function stepsOf(commands: ShellCommand[], wrappers: string[][] = []): Step[] {
  const reader = new StepReader(wrappers);
  return commands.map((command) => reader.read(command, { variables: {}, oddities: [] }, 0));
}

/** The steps, each followed by all that it runs. */
export function withInnerSteps(steps: Step[]): Step[] {
  return steps.flatMap((step) => [step, ...withInnerSteps(step.steps ?? [])]);
}

/** The steps of a command that a project declares. Empty if it cannot be read. */
export function stepsOfText(text: string, folder: string, wrappers: string[][] = []): Step[] {
  const line = readShellLine(text, { folder, dialect: "bash" });
  return line.readable ? stepsOf(line.commands, wrappers) : [];
}
