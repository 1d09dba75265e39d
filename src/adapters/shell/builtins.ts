// The commands that change the shell itself: its folder, options and variables, or whether it goes on.
import { posix, win32 } from "node:path";
import { assignmentIn, type ShellWord } from "./command.ts";
import {
  endsEitherWay,
  fails,
  type Flow,
  goesNowhere,
  mishap,
  type Shell,
  type ShellOptions,
  type State,
  succeeds,
} from "./flow.ts";

interface Call {
  args: ShellWord[];
  state: State;
  /** The states in which the command before this one ended. */
  previous: Flow;
  shell: Shell;
  foldersEntered: Set<string>;
}

const OPTION_LETTERS: Record<string, string> = { e: "errexit", u: "nounset" };
const HARMLESS_OPTIONS = /^([xvfE]|xtrace|verbose|noglob|errtrace)$/;

/** Scripts that by custom only set up the environment: Python's, nvm's, Rust's and a project's `.env`. */
const SET_UP_SCRIPTS = /(^|\/)((bin|Scripts)\/activate|nvm\.sh|\.cargo\/env|\.env)$/;

/** The options after `set` with these arguments, or undefined if one of them is not known to us. */
export function optionsAfter(before: ShellOptions, args: string[]): ShellOptions | undefined {
  const options = { ...before };
  for (let next = 0; next < args.length;) {
    const [sign, ...letters] = args[next++]!;
    if (sign !== "-" && sign !== "+") return undefined;
    for (const letter of letters) {
      const name = letter === "o" ? args[next++] ?? "" : OPTION_LETTERS[letter] ?? letter;
      if (name === "errexit" || name === "nounset" || name === "pipefail") options[name] = sign === "-";
      else if (!HARMLESS_OPTIONS.test(name)) return undefined;
    }
  }
  return options;
}

function resolveFolder(from: string | undefined, target: string): string | undefined {
  if (from !== undefined && /^[A-Za-z]:/.test(from)) {
    // Git Bash spells C:\ as /c/. Where its other absolute paths lead depends on the installation.
    const path = target.replace(/^\/([a-z])(\/|$)/i, (_, drive) => `${drive.toUpperCase()}:/`);
    return path.startsWith("/") ? undefined : win32.resolve(from, path);
  }
  return from === undefined && !target.startsWith("/") ? undefined : posix.resolve(from ?? "/", target);
}

function changeFolder({ args, state, shell, foldersEntered }: Call, pushedFolders: State["pushedFolders"]): Flow {
  shell.changes++;
  const [target, ...others] = args[0]?.text === "--" ? args.slice(1) : args;
  const isPlain = target?.literal && others.length === 0 && /^[^-+]/.test(target.text) &&
    !shell.assignments.some(({ name }) => name === "CDPATH");
  const folder = isPlain ? resolveFolder(state.folder, target.text) : undefined;
  if (folder === undefined) return endsEitherWay({ ...state, folder, pushedFolders: [] });
  foldersEntered.add(folder);
  return { zero: { ...state, folder, pushedFolders }, nonZero: mishap(state) };
}

function popd({ args, state, shell }: Call): Flow {
  shell.changes++;
  const folder = args.length === 0 ? state.pushedFolders.at(-1) : undefined;
  if (folder === undefined) return endsEitherWay({ ...state, folder, pushedFolders: [] });
  return { zero: { ...state, folder, pushedFolders: state.pushedFolders.slice(0, -1) }, nonZero: mishap(state) };
}

function set({ args, state, shell }: Call): Flow {
  const options = optionsAfter(state.options, args.map(({ text }) => text));
  if (!options) return shell.runUnseenCode(state);
  shell.changes++;
  return succeeds({ ...state, options });
}

function exit({ args: [code, ...surplus], state, previous, shell }: Call): Flow {
  if (surplus.length > 0) return shell.runUnseenCode(state);
  if (!code || code.text === "$?") shell.mayEnd(previous);
  else if (!/^\d{1,9}$/.test(code.text)) shell.mayEnd(endsEitherWay(state));
  else shell.mayEnd(Number(code.text) % 256 === 0 ? succeeds(state) : fails(state));
  return goesNowhere(state);
}

function declare({ args, state, shell }: Call, exported: boolean): Flow {
  const variables = args.filter(({ text }) => !text.startsWith("-"));
  shell.assign(
    variables.map((word) => assignmentIn(word, exported) ?? { name: word.text, value: undefined, exported }),
  );
  const areValid = args.every(({ text }) => /^[A-Za-z_]\w*(=|$)/.test(text));
  return areValid ? prepares(state) : endsEitherWay(state);
}

function trap({ args, state, shell }: Call): Flow {
  if (args.length !== 2 || !["EXIT", "0"].includes(args[1]!.text)) return shell.runUnseenCode(state);
  // This one can replace the exit code, but runs too late to move any other command.
  shell.mayEnd(endsEitherWay(state));
  return succeeds(state);
}

function source({ args: [script], state, shell }: Call): Flow {
  return SET_UP_SCRIPTS.test(script?.text ?? "") ? endsEitherWay(state) : shell.runUnseenCode(state);
}

function kill({ state, shell }: Call): Flow {
  // The shell may be among the processes that it ends.
  shell.mayEnd(fails(state));
  return endsEitherWay(state);
}

const prepares = (state: State): Flow => ({ zero: state, nonZero: mishap(state) });
const unseen = ({ state, shell }: Call): Flow => shell.runUnseenCode(state);
const declareWithOptions = (call: Call): Flow => declare(call, call.args.some(({ text }) => /^-\w*x/.test(text)));

export const BUILTINS = new Map<string, (call: Call) => Flow>(Object.entries({
  ":": ({ state }: Call) => succeeds(state),
  true: ({ state }: Call) => succeeds(state),
  false: ({ state }: Call) => fails(state),
  echo: ({ state }: Call) => prepares(state),
  cd: (call: Call) => changeFolder(call, call.state.pushedFolders),
  pushd: (call: Call) => changeFolder(call, [...call.state.pushedFolders, call.state.folder]),
  popd,
  set,
  exit,
  export: (call: Call) => declare(call, true),
  unset: (call: Call) => declare(call, true),
  declare: declareWithOptions,
  typeset: declareWithOptions,
  trap,
  source,
  ".": source,
  kill,
  alias: unseen,
  dirs: unseen,
  enable: unseen,
  eval: unseen,
  hash: unseen,
  logout: unseen,
  readonly: unseen,
  return: unseen,
  setopt: unseen,
  shopt: unseen,
  unsetopt: unseen,
}));
