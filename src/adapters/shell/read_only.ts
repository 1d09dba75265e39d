// Which commands plainly only read. Whatever is not listed here is taken to write.
import { programName, type ReadLine, type ShellAssignment, type ShellCommand, type ShellWord } from "./command.ts";

const names = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** No argument makes one of these write a file or start a program. */
const ALWAYS_READING = names(`
  : [ basename cat cd cmp column comm cut df diff dirname du echo egrep false fgrep fold grep head id jq ls md5sum nl od
  paste popd ps pushd pwd readlink realpath rev seq sha1sum sha256sum shasum stat strings tac tail test tr true type
  uname wc which whoami`);

const READING_CMDLETS = names(`
  dir format-list format-table gc gci get-childitem get-content get-item get-location measure-object out-string
  resolve-path select-object select-string set-location sls sort-object test-path write-output`);

const HARMLESS_WRAPPERS = names("bash builtin command dash env eval gtimeout nice sh stdbuf time timeout xargs zsh");

const READING_GIT_COMMANDS = names(`
  blame cat-file check-ignore describe diff diff-tree for-each-ref grep log ls-files ls-tree merge-base rev-list
  rev-parse shortlog show show-ref status`);

/** Git's commands that read only in these forms: the patterns are for all of their arguments, joined by spaces. */
const READING_GIT_FORMS = new Map(Object.entries({
  branch: /^( ?(-[arv]+|--all|--list|--remotes|--show-current|--no-color))*$/,
  config: /^(--get|--get-all|--get-regexp|--list|-l)( \w\S*)?$/,
  reflog: /^(show\b.*|-n? ?\d+)?$/,
  remote: /^(-v|get-url \w+)?$/,
  stash: /^(list|show)\b/,
  tag: /^((-l|--list)( [^-\s]\S*)?)?$/,
  worktree: /^list\b/,
}));

const SED_ADDRESS = String.raw`(\d+|\$|/([^/\\[]|\\.|\[[^\]/\\]+\])*/)`;
const SED_PRINT = new RegExp(String.raw`^(${SED_ADDRESS}(,(${SED_ADDRESS}|\+\d+))? *)?!?[pq=]$`);

const isOption = (arg: string): boolean => arg.startsWith("-");
const without = (forbidden: RegExp) => (args: string[]): boolean => !args.some((arg) => forbidden.test(arg));

function gitReads(args: string[]): boolean {
  let next = 0;
  while (/^(-C|-P|--no-pager|--no-optional-locks)$/.test(args[next] ?? "")) next += args[next] === "-C" ? 2 : 1;
  const [command = "", ...rest] = args.slice(next);
  // Git takes any unambiguous start of a long option.
  if (!without(/^(--(ou|op|ext-|textc|filters)|-[a-zA-Z]*O)/)(rest)) return false;
  return READING_GIT_COMMANDS.has(command) || (READING_GIT_FORMS.get(command)?.test(rest.join(" ")) ?? false);
}

function sedPrints(args: string[]): boolean {
  if (!args.filter(isOption).every((option) => /^(-[nEr]+|-[nEr]*e|--quiet)$/.test(option))) return false;
  const named = args.filter((_, index) => /^-[nEr]*e$/.test(args[index - 1] ?? ""));
  const scripts = [...named, args.find((arg) => !isOption(arg)) ?? ""];
  return scripts.every((script) => script.replace(/;$/, "").split(";").every((part) => SED_PRINT.test(part.trim())));
}

/** These read, unless an argument says otherwise. */
const READING_WITH = new Map<string, (args: string[]) => boolean>(Object.entries({
  command: ([option]: string[]) => option === "-v" || option === "-V",
  date: (args: string[]) => args.every((arg) => /^(\+|-u$|-I)/.test(arg)),
  file: without(/^(-[a-zA-Z]*C|--co)/),
  find: without(/^-(exec|ok|delete|fprint|fls)/),
  git: gitReads,
  printf: ([format = ""]: string[]) => !isOption(format),
  rg: without(/^--(pre|hostname-bin)(=|$)/),
  sed: sedPrints,
  set: (args: string[]) => args.every((arg) => /^([-+][euxo]+|pipefail)$/.test(arg)),
  sort: without(/^(-[a-zA-Z]*o|--(o|co))/),
  tree: without(/^(-[a-zA-Z]*[oR]|--o)/),
  // A second file is where it writes.
  uniq: (args: string[]) => args.filter((arg) => !/^-[a-z]+$/.test(arg)).length <= 1 && without(/[*?[{]/)(args),
}));

/** A variable can make a reading program start another, as `PATH` and `GIT_EXTERNAL_DIFF` do. */
function isHarmless({ name, value, exported }: ShellAssignment): boolean {
  if (/^(GIT_)?PAGER$/.test(name)) return value === "cat" || value === "";
  if (exported) return /^(LANG|LC_[A-Z]+|TZ|NO_COLOR|COLUMNS)$/.test(name);
  return !/PATH$|^path$|^(GIT|LD|DYLD|BASH|XDG)_|^(ENV|HOME|ZDOTDIR|PS4)$/.test(name);
}

/** A variable or a substitution could turn into any option. */
const cannotBeAnOption = ({ literal, pathPattern, text }: ShellWord): boolean =>
  literal || (pathPattern && !/^[-[]/.test(text));

export function isReadOnlyCommand(
  { words: [first, ...args], wrappers, assignments, writesFile }: ShellCommand,
): boolean {
  const name = programName(first);
  if (name === undefined || writesFile) return false;
  if (!wrappers.every((wrapper) => HARMLESS_WRAPPERS.has(wrapper)) || !assignments.every(isHarmless)) return false;
  if (ALWAYS_READING.has(name) || READING_CMDLETS.has(name.toLowerCase())) return true;
  const reads = READING_WITH.get(name);
  return reads !== undefined && args.every(cannotBeAnOption) && reads(args.map(({ text }) => text));
}

export function isReadOnlyLine(line: ReadLine): boolean {
  return line.readable && !line.writesFile && line.commands.length > 0 && line.commands.every(isReadOnlyCommand);
}

/** These change the shell, and no file. */
const SHELL_ONLY = names("exit export printf set sleep unset wait");

export function mayWriteFiles(command: ShellCommand): boolean {
  return command.writesFile || !(SHELL_ONLY.has(command.words[0]?.text ?? "") || isReadOnlyCommand(command));
}

const EDITS_FILES =
  /^(cp|mv|rm|tee|patch|(sed|perl) (.* )?(-\w*i\S*|--in-place\S*)|git (-[Cc] \S+ )*(am|apply|checkout|cherry-pick|clean|merge|pull|rebase|reset|restore|revert|stash|switch))( |$)/s;

/** Whether the command exists to change files. A build or a script may do so too. */
export function plainlyEdits(words: string[], writesFile: boolean | undefined): boolean {
  return writesFile === true || EDITS_FILES.test(words.join(" "));
}

const MOVES_TO_COMMIT =
  /^(git (-C \S+ )?(pull|merge|rebase|cherry-pick|stash|reset --hard|(switch|checkout)( (-q|--detach|-f))*( -[bcB] \S+)? (-|[^\s.-][^\s.]*)$)|gh pr checkout)/;
/** What follows a move, to install or to test. */
const LEAVES_SOURCE = /^(git|gh|npm|pnpm|yarn|bun|deno|cargo|go|make|just|mise|uv|pytest)( |$)/;

/** `moves` says that Git only takes the files to other commits. Undefined if the line does not show what it does. */
export function effectOfLine(line: ReadLine): "moves" | "edits" | undefined {
  if (!line.readable) return undefined;
  const writers = line.commands.filter(mayWriteFiles).map(({ words }) => words.map(({ text }) => text));
  const others = writers.filter((words) => !MOVES_TO_COMMIT.test(words.join(" ")));
  const isNewBranch = (words: string[]): boolean => /^git (switch|checkout) -[bcB] \S+$/.test(words.join(" "));
  if (line.writesFile || others.some((words) => !isNewBranch(words) && plainlyEdits(words, false))) return "edits";
  return others.length < writers.length && others.every((words) => LEAVES_SOURCE.test(words.join(" ")))
    ? "moves"
    : undefined;
}
