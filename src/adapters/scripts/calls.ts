// Recognises a command that runs one of a project's named scripts, however it is spelled: `npm t`, `yarn run test`,
// `make -s test`, `mise test`. It reads no file.
import { fileNameOf } from "../shell/command.ts";

export type ScriptRunner = "package" | "make" | "just" | "mise" | "deno" | "composer";

export interface ScriptCall {
  runner: ScriptRunner;
  /** Only Make takes several. With none, Make and just run their first recipe. */
  names: string[];
  /** What is handed on to the script. */
  args: string[];
  /** The runner's own options, less those that change only its output. A value is joined to its option by `=`. */
  options: string[];
  /** Where an option says to run it, relative to the command's folder. */
  folder?: string;
  /** With no script of this name, the runner starts a program of that name. */
  mayBeProgram?: true;
  /** For a package's script, the program that runs it. Not every one runs its `pre` and `post` scripts. */
  manager?: string;
}

interface Syntax {
  quiet: RegExp;
  valued: RegExp;
  folder: RegExp;
}

const SYNTAX: Record<ScriptRunner, Syntax> = {
  package: {
    quiet:
      /^(-s|-q|--silent|--quiet|--verbose|--(no-)?color(=.*)?|--(loglevel|reporter)=.*|--no-progress|--stream|--aggregate-output)$/,
    valued: /^(-[CFw]|--(prefix|dir|cwd|filter|workspace|loglevel|reporter|registry|userconfig|cache|otp|tag))$/,
    folder: /^(-C|--prefix|--dir|--cwd)=/,
  },
  make: {
    quiet: /^(-[sk]|-j=?\d*|--jobs(=\d+)?|--silent|--quiet|--keep-going|--no-print-directory|-B|--always-make)$/,
    valued: /^(-[Cf]|--directory|--file)$/,
    folder: /^(-C|--directory)=/,
  },
  just: {
    quiet: /^(-[qv]|--quiet|--verbose|--color=.*)$/,
    valued: /^(-[fd]|--justfile|--working-directory|--color)$/,
    folder: /^$/,
  },
  mise: { quiet: /^(-[qvf]|--quiet|--verbose|--force|--raw)$/, valued: /^(-[Cj]|--cd|--jobs)$/, folder: /^(-C|--cd)=/ },
  deno: { quiet: /^(-q|--quiet)$/, valued: /^(-[cf]|--cwd|--config|--filter)$/, folder: /^$/ },
  composer: {
    quiet: /^(-[qn]|-v+|--quiet|--(no-)?ansi|--no-interaction)$/,
    valued: /^(-d|--working-dir)$/,
    folder: /^(-d|--working-dir)=/,
  },
};

/** What these programs do themselves, so that the word is not a script's name. */
const OWN_COMMANDS: Record<string, RegExp> = {
  package:
    /^(add|audit|bin|cache|ci|config|create|dedupe|dlx|exec|help|i|info|init|install|link|list|login|ls|npm|outdated|pack|pm|prune|publish|rebuild|remove|rm|store|uninstall|unlink|up|update|upgrade|version|view|why|workspaces|x)$/,
  bun: /^(test|build)$/,
  pnpm: /^deploy$/,
  yarn: /^check$/,
  mise:
    /^(activate|doctor|env|exec|help|i|install|list|ls|settings|tasks|trust|upgrade|use|version|watch|where|which|x)$/,
  composer: /^(audit|config|dump-autoload|exec|init|install|outdated|remove|require|show|update|validate)$/,
};

/** Splits off the options at the start. `isAnywhere` takes them from among the other words too, up to `--`. */
function withOptionsTaken(runner: ScriptRunner, words: string[], isAnywhere: boolean, taken: string[]): string[] {
  const rest: string[] = [];
  for (let place = 0; place < words.length; place++) {
    const word = words[place] as string;
    if (word === "--" || (rest.length > 0 && !isAnywhere)) return [...rest, ...words.slice(place)];
    const hasValue = SYNTAX[runner].valued.test(word) || (word === "-j" && /^\d+$/.test(words[place + 1] ?? ""));
    if (word.startsWith("-")) taken.push(hasValue ? `${word}=${words[++place] ?? ""}` : word);
    else rest.push(word);
  }
  return rest;
}

function callOf(runner: ScriptRunner, names: string[], args: string[], taken: string[]): ScriptCall {
  const { quiet, folder } = SYNTAX[runner];
  return {
    runner,
    names,
    args: args[0] === "--" ? args.slice(1) : args,
    options: taken.filter((option) => !quiet.test(option) && !folder.test(option)).sort(),
    folder: taken.findLast((option) => folder.test(option))?.replace(folder, ""),
  };
}

function packageCall(manager: string, words: string[]): ScriptCall | undefined {
  const taken: string[] = [];
  // Only npm takes its own options after the script's name. To pnpm, `-w` is a switch.
  const given = manager === "pnpm" ? words.filter((word, place) => word !== "-w" || place > 1) : words;
  let [verb = "", ...rest] = withOptionsTaken("package", given, manager === "npm", taken);
  if (manager === "yarn" && verb === "workspace") {
    taken.push(`--filter=${rest[0]}`);
    [verb = "", ...rest] = rest.slice(1);
  }
  if (/^(run|run-script|rum|urn)$/.test(verb)) {
    const [name, ...args] = withOptionsTaken("package", rest, false, taken);
    if (name === undefined) return undefined;
    return {
      ...callOf("package", [name], args, taken),
      mayBeProgram: manager === "bun" || manager === "yarn" || undefined,
    };
  }
  if (manager !== "bun" && /^(t|tst|test)$/.test(verb)) return callOf("package", ["test"], rest, taken);
  if (verb === "start") return callOf("package", [verb], rest, taken);
  if (manager === "npm" || !verb || OWN_COMMANDS.package?.test(verb) || OWN_COMMANDS[manager]?.test(verb)) {
    return undefined;
  }
  return { ...callOf("package", [verb], rest, taken), mayBeProgram: true };
}

export function scriptCallIn([first = "", ...words]: string[]): ScriptCall | undefined {
  const program = fileNameOf(first);
  if (/^(npm|pnpm|yarn|bun)$/.test(program)) {
    const call = packageCall(program, words);
    return call && { ...call, manager: program };
  }
  if (program === "node" && words[0] === "--run" && words[1]) {
    return { ...callOf("package", [words[1]], words.slice(2), []), manager: program };
  }
  const taken: string[] = [];
  if (/^g?make$/.test(program)) {
    const rest = withOptionsTaken("make", words, true, taken);
    return callOf("make", rest.filter((word) => !word.includes("=")), [], [
      ...taken,
      ...rest.filter((word) => word.includes("=")),
    ]);
  }
  const runner = (["just", "mise", "deno", "composer"] as const).find((name) => name === program);
  if (!runner) return undefined;
  const [verb, ...rest] = withOptionsTaken(runner, words, false, taken);
  if (runner === "just") return callOf(runner, verb === undefined ? [] : [verb], rest, taken);
  const isRun = runner === "deno" ? verb === "task" : /^(run|r|run-script)$/.test(verb ?? "");
  if (!isRun && (runner === "deno" || verb === undefined || OWN_COMMANDS[runner]?.test(verb))) return undefined;
  const [name, ...args] = isRun ? withOptionsTaken(runner, rest, false, taken) : [verb as string, ...rest];
  return name === undefined ? undefined : callOf(runner, [name], args, taken);
}
