// All that a line may start, as a tree: each command holds what it starts in turn, through launchers, wrappers, lines
// inside lines and named scripts. Where steps.ts follows only what is certain, this follows whatever is plausible.
import { resolve } from "node:path";
import { posixWord } from "../../platform/shell.ts";
import { fileNameOf, type ShellDialect, Unreadable } from "../shell/command.ts";
import { nestedLineIn } from "../shell/invocations.ts";
import { behindLauncher } from "../shell/launchers.ts";
import { readShellLine } from "../shell/line.ts";
import { type Started, startedBy, type Variables } from "../shell/started.ts";
import { behindAnyWrapper } from "../shell/wrapping_programs.ts";
import { bodyOf, type ScriptBody } from "../scripts/bodies.ts";
import { type ScriptCall, scriptCallIn } from "../scripts/calls.ts";
import { memberScriptsOf, placed } from "./folders.ts";

const MAX_DEPTH = 16;
const MAX_STARTS = 5000;

export interface Start extends Started {
  /** Its words with the options that choose its folder, which `words` is without. */
  written: string[];
  /** Present if it runs a named script. Its folder is then where that runs. */
  script?: ScriptCall;
  body?: ScriptBody;
  /** It only asks for help, or for what would be done. */
  isRehearsal: boolean;
  inner: Start[];
  /** Only some of `inner` run, as in a recipe with conditions. */
  hasAlternatives?: boolean;
}

function rehearses(words: string[]): boolean {
  const isDryPush = fileNameOf(words[0] ?? "") === "git" && words.includes("push") && words.includes("-n");
  return isDryPush || words.at(-1) === "-h" ||
    words.some((word, place) =>
      word === "--help" ||
      /^--dry-?run(=(true|1|client|server))?$/i.test(word) && !/^(false|none)$/.test(words[place + 1] ?? "")
    );
}

/** npm takes a `--dry-run` that stands before `--` for itself, and still runs the script. */
function runsNoScript({ runner, options }: ScriptCall): boolean {
  const only = runner === "package" ? /^(-h|--help)$/ : /^(-[a-z]*n[a-z]*|-h|--(help|dry-run|just-print|show))$/;
  return options.some((option) => only.test(option));
}

const assignedIn = (words: string[]): Variables =>
  Object.fromEntries(words.filter((word) => /^\w+=/.test(word)).map((word) => word.split(/=(.*)/s, 2)));

/** Options between a package manager and its `exec` hide that from the list of launchers. */
function withExecFirst(words: string[]): string[] {
  const place = /^(npm|pnpm|yarn|bun|uv|poetry)$/.test(fileNameOf(words[0] ?? ""))
    ? words.findIndex((word, place) => place > 0 && /^(exec|dlx|run)$/.test(word))
    : -1;
  return place > 1 && words[1]?.startsWith("-") ? words.toSpliced(1, place - 1) : words;
}

class StartReader {
  #count = 0;

  constructor(private readonly wrappers: string[][], private readonly usualFolder: string) {}

  /** `made` holds the recipes that this run of Make or its like has been through, since it runs each only once. */
  read(started: Started, depth = 0, made = new Set<string>()): Start {
    if (++this.#count > MAX_STARTS) throw new Unreadable(`it starts more than ${MAX_STARTS} commands`);
    if (depth > MAX_DEPTH) throw new Unreadable(`it has commands inside commands over ${MAX_DEPTH} deep`);
    const command = { ...started, ...placed(started), written: started.words };
    const start = { ...command, script: undefined, isRehearsal: rehearses(command.words) };
    const within = (inner: Partial<Started>): Start => this.read({ ...command, ...inner }, depth + 1, made);
    const ofMembers = memberScriptsOf(command);
    if (ofMembers) return { ...start, inner: ofMembers.map((one) => within({ ...one, failureIsItsOwn: false })) };

    const call = scriptCallIn(isPnpmDeploy(command.words) ? command.words.toSpliced(1, 0, "run") : command.words);
    if (call) return this.#ofScript(command, call, depth, made);
    if (/^(run-[sp]|npm-run-all2?)$/.test(fileNameOf(command.words[0] ?? ""))) {
      const names = command.words.slice(1).filter((word) => !word.startsWith("-"));
      const each = { failureIsItsOwn: false, isLast: false };
      const inner = names.map((name, place) =>
        within({
          ...each,
          words: ["npm", "run", ...name.split(" ")],
          followsWriter: command.followsWriter || place > 0,
        })
      );
      return { ...start, inner };
    }
    const launched = behindLauncher(withExecFirst(command.words))?.words;
    if (launched) {
      const count = Math.max(0, launched.findIndex((word) => !/^\w+=/.test(word)));
      const variables = { ...command.variables, ...assignedIn(launched.slice(0, count)) };
      return { ...start, inner: [within({ words: launched.slice(count), variables })] };
    }
    const nested = nestedLineIn(command.words);
    if (nested) {
      const unproved = { ...command, exitZeroProvesSuccess: false, failureIsItsOwn: false };
      return { ...start, inner: this.#ofLine(nested.line, nested.dialect, unproved, depth, made) };
    }
    const wrapped = behindAnyWrapper(command.words, this.wrappers);
    if (!wrapped?.words.length) return { ...start, inner: [] };
    // What follows a wrapper may begin with others that the shell's reader knows, such as `env` and `timeout`.
    const outer = {
      ...command,
      inLoop: command.inLoop || wrapped.repeats === true,
      exitZeroProvesSuccess: command.exitZeroProvesSuccess && wrapped.keepsCode,
      failureIsItsOwn: command.failureIsItsOwn && wrapped.keepsCode,
      isLast: command.isLast && wrapped.keepsCode,
    };
    return { ...start, inner: this.#ofLine(wrapped.words.map(posixWord).join(" "), "bash", outer, depth, made) };
  }

  #ofScript(command: Started & Pick<Start, "written">, call: ScriptCall, depth: number, made: Set<string>): Start {
    const given = assignedIn(call.options);
    const variables = { ...command.variables, ...given };
    const body = bodyOf(call, command.folder ?? this.usualFolder, { variables, given });
    const folder = command.folder && (body?.folder ?? resolve(command.folder, call.folder ?? "."));
    const isRehearsal = runsNoScript(call) || rehearses(call.args);
    const start = { ...command, folder, variables, script: call, body, isRehearsal, inner: [] };
    if (call.mayBeProgram && body?.line === undefined) {
      return { ...start, inner: [this.read({ ...command, words: [...call.names, ...call.args] }, depth + 1, made)] };
    }
    const key = JSON.stringify([body?.file, call.names, call.args, variables]);
    const isMade = made.has(key) && (call.runner !== "package" || depth > MAX_DEPTH / 2);
    made.add(key);
    if (isMade) return { ...start, script: undefined, words: [] };
    const line = body?.line ?? body?.possibleLine;
    if (!line || runsNoScript(call)) return start;
    const hasAlternatives = body?.line === undefined;
    const unproved = hasAlternatives && { exitZeroProvesSuccess: false, failureIsItsOwn: false };
    try {
      const inner = this.#ofLine(line, "bash", { ...command, ...unproved, folder, variables }, depth, made);
      return { ...start, inner, hasAlternatives };
    } catch (error) {
      // A script that cannot be read is one that does not plainly run anything.
      if (error instanceof Unreadable && this.#count <= MAX_STARTS) return start;
      throw error;
    }
  }

  #ofLine(line: string, dialect: ShellDialect, outer: Started, depth: number, made: Set<string>): Start[] {
    const started = startedBy(line, dialect, readShellLine(line, { folder: outer.folder, dialect }), outer.variables);
    if (typeof started === "string") throw new Unreadable(started);
    return started.map((one) =>
      this.read(
        {
          ...one,
          wrappers: [...outer.wrappers, ...one.wrappers],
          background: one.background || outer.background,
          inLoop: one.inLoop || outer.inLoop,
          followsWriter: one.followsWriter || outer.followsWriter,
          isLast: one.isLast && outer.isLast,
          exitZeroProvesSuccess: one.exitZeroProvesSuccess && outer.exitZeroProvesSuccess,
          failureIsItsOwn: one.failureIsItsOwn && outer.failureIsItsOwn,
        },
        depth + 1,
        made,
      )
    );
  }
}

/** Some releases of pnpm run a script of that name in place of their own command. */
function isPnpmDeploy(words: string[]): boolean {
  return words[1] === "deploy" && fileNameOf(words[0] ?? "") === "pnpm";
}

/**
 * Throws `Unreadable` past its limits. `wrappers` are a project's, each as its leading words. A script that runs in an
 * unknown folder is looked for in `usualFolder`.
 */
export function startsOf(commands: Started[], wrappers: string[][] | undefined, usualFolder: string): Start[] {
  const reader = new StartReader(wrappers ?? [], usualFolder);
  return commands.map((command) => reader.read(command));
}
