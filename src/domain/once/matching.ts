// Whether a once rule speaks of a call, and what is left of the call without the rule's own words.
import { isAbsolute, posix, relative, resolve, sep } from "node:path";
import { scriptCallIn } from "../../adapters/scripts/calls.ts";
import { isPackageFolder, PACKAGE_MANAGERS, packageFolderOf, pathOf, placed } from "../../adapters/starts/folders.ts";
import { ownCommandOf, runsScript, scriptsCalledBy } from "../../adapters/starts/own_commands.ts";
import type { Start } from "../../adapters/starts/starts.ts";
import { formsOf, programNameOf } from "../../adapters/shell/launchers.ts";
import type { OnceRule, Reading } from "../../config/rules.ts";
import { isObject } from "../../platform/json.ts";
import { wordsOfCommand, wordsOfToolCall } from "./readings.ts";

const MAX_PATH_CHARS = 1000;

export interface Match {
  /** The command or tool as the rule names it. It holds nothing that the agent wrote. */
  declared: string;
  /** One for each of the rule's commands that the call goes through, as `npm run deploy` goes through `./deploy.sh`. */
  readings: Reading[];
  /** What a store of format 3 may hold a digest of for this call, after its rule's name. */
  formerSpellings: unknown[][];
  /** It names the project's own script by its whole path, so it does not matter where it runs. */
  isOwnScript: boolean;
  /** Absent for a tool's call. */
  start?: Start;
}

export interface RuleSetting {
  /** The project's root. */
  root: string;
  /** The host may have named the wrong folder for the line. */
  isFolderGuessed?: boolean;
  realPath(path: string): string;
}

/** How a program's options before its verb are read. Of any other option, either reading may be right. */
const OPTIONS: Record<string, { valued: RegExp; switches: RegExp }> = {
  git: { valued: /^(-c|--(git-dir|work-tree|namespace|config-env))$/, switches: /^/ },
  npm: {
    valued: /^(-[Fw]|--(filter|workspace|loglevel|registry|tag|otp|access|userconfig))$/,
    switches: /^(-[sqrgy]|--(silent|quiet|verbose|recursive|workspaces|yes|json|no-.*))$/,
  },
};
const ANY_OPTIONS = { valued: /^$/, switches: /^(--(no-.*|verbose|quiet|debug)|\+.*)$/ };

/** These act on the package in their folder. */
const ACTS_ON_PACKAGE = /^(\S+ (\S+[ .])?(un)?publish|mvnw? deploy|npm (version|deprecate)|twine upload|gem push)( |$)/;

function slashed(path: string): string {
  return posix.normalize(path.replaceAll("\\", "/"));
}

/** Every package manager goes by one name, and by one spelling of `publish`. */
function plainWords([first = "", ...args]: string[]): string[] {
  const program = programNameOf(first);
  if (!PACKAGE_MANAGERS.test(program)) return [first, ...args];
  const own = program === "yarn" && args[0] === "npm" ? args.slice(1) : args;
  return ["npm", ...own.map((word, place) => place === 0 && /^pub(l|li|lis)?$/.test(word) ? "publish" : word)];
}

function isOwnScript(
  word: string,
  declared: string,
  folder: string | undefined,
  { root, realPath }: RuleSetting,
): boolean {
  const path = declared.includes("/") ? pathOf(word, folder) : undefined;
  return path !== undefined && realPath(path) === realPath(resolve(root, declared));
}

/** A script of the same name is taken for the declared one, unless its path shows that it is another. */
function isProgram(word: string, declared: string, folder: string | undefined, place: RuleSetting): boolean {
  if (programNameOf(word) !== programNameOf(declared)) return false;
  const hasNoPlainPath = (text: string): boolean => !/[\\/]/.test(text) || /[$`]|^~/.test(text);
  if (slashed(word) === slashed(declared) || hasNoPlainPath(word) || hasNoPlainPath(declared)) return true;
  return isOwnScript(word, declared, folder, place) || (folder === undefined && !isAbsolute(word));
}

type IsWord = (given: string, declared: string) => boolean;

/** The arguments without the leading words, between which only options may stand. */
function withoutLeading(args: string[], leading: string[], program: string, isWord: IsWord): string[] | undefined {
  const { valued, switches } = OPTIONS[program] ?? ANY_OPTIONS;
  const kept: string[] = [];
  let place = 0;
  for (const wanted of leading) {
    for (; !isWord(args[place] ?? "", wanted); place++) {
      const [option = "", next = "-"] = args.slice(place, place + 2);
      if (!/^[-+]./.test(option)) return undefined;
      const mayTakeNext = !switches.test(option) && !/=/.test(option) && !next.startsWith("-") && !isWord(next, wanted);
      const word = valued.test(option) || mayTakeNext ? `${option}=${args[++place]}` : option;
      // Git's settings for one command say nothing of what it is asked to do.
      if (program !== "git" && !option.startsWith("+")) kept.push(word);
    }
    place++;
  }
  return [...kept, ...args.slice(place)];
}

/** The arguments without the rule's options, each of which may stand anywhere, with the words that follow it. */
function withoutRequired(args: string[], required: string[], isWord: IsWord): string[] | undefined {
  const split = (word: string): string[] => /^-[^=]*=/.test(word) ? word.split(/=(.*)/s, 2) : [word];
  const groups: string[][] = [];
  for (const word of required.flatMap(split)) {
    if (word.startsWith("-") || groups.length === 0) groups.push([word]);
    else groups.at(-1)?.push(word);
  }
  let left = args;
  for (const group of groups) {
    left = left.flatMap((word) => split(word)[0] === group[0] && group.length > 1 ? split(word) : word);
    const place = left.findIndex((_, start) => group.every((word, at) => isWord(left[start + at] ?? "", word)));
    if (place < 0) return undefined;
    left = left.toSpliced(place, group.length);
  }
  return left;
}

/** A rule's command without its launchers. `yarn prisma` may be a script or a program, so that gives both. */
function coresOf(declared: string[], root: string): { words: string[]; folder: string | undefined }[] {
  const core = placed({ words: formsOf(declared).at(-1) as string[], folder: root });
  const call = scriptCallIn(core.words);
  return call?.mayBeProgram ? [core, { ...core, words: [...call.names, ...call.args] }] : [core];
}

function argumentsAfter(
  core: string[],
  start: Start,
  folder: string | undefined,
  place: RuleSetting,
): string[] | undefined {
  const isWord: IsWord = (given, declared) =>
    given === declared || (/[./]/.test(declared) && pathOf(given, folder) === pathOf(declared, place.root));
  const [wanted, given] = [scriptCallIn(core), start.script];
  if (wanted || given) {
    const isSame = wanted && given && wanted.runner === given.runner && wanted.names.join() === given.names.join();
    const hasVariables = wanted?.options.every((word) => {
      const [name = "", value] = word.split(/=(.*)/s, 2);
      return word.startsWith("-") || start.variables[name] === value;
    });
    const choices = given?.options.filter((word) => /^(-[Fw]|--filter|--workspace)=/.test(word)) ?? [];
    return isSame && hasVariables ? withoutRequired([...choices, ...given.args], wanted.args, isWord) : undefined;
  }
  const [[declared = "", ...rest], [first = "", ...args]] = [plainWords(core), plainWords(start.words)];
  if (!isProgram(first, declared, folder, place)) return undefined;
  const count = [...rest, "-"].findIndex((word) => word.startsWith("-"));
  const after = withoutLeading(args, rest.slice(0, count), programNameOf(declared), isWord);
  return after && withoutRequired(after, rest.slice(count), isWord);
}

function readingOf(
  core: string[],
  args: string[],
  start: Start,
  { root, realPath, isFolderGuessed }: RuleSetting,
): Reading {
  const inProject = (path: string): string => relative(root, realPath(path)).replaceAll(sep, "/");
  const isOfPackage = start.script
    ? start.script.runner === "package"
    : ACTS_ON_PACKAGE.test(plainWords(core).join(" "));
  const path = (word: string): string | undefined =>
    word.length > MAX_PATH_CHARS || word === "" || word.includes("\n") ? undefined : pathOf(word, start.folder);
  // `npm publish packages/ui` names its folder.
  const named = isOfPackage && !start.script
    ? args.find((word, at) => !args[at - 1]?.startsWith("-") && isPackageFolder(path(word)))
    : undefined;
  const folder = named ? path(named) : isOfPackage && start.folder ? packageFolderOf(start.folder) : start.folder;
  const words = wordsOfCommand(args.filter((word) => word !== named), start.variables, (word) => {
    const found = path(word);
    return found && inProject(found);
  });
  // A host that does not say where a line runs gives the session's folder, and the agent may have chosen another.
  const isKnown = folder !== undefined && !(isFolderGuessed && isOfPackage && folder === root);
  return { words, folder: isKnown ? inProject(folder) : undefined, per_folder: isOfPackage || undefined };
}

function matchOfStart(rule: OnceRule, start: Start, place: RuleSetting): Match | undefined {
  if (start.isRehearsal || start.words.some((word) => rule.unless.includes(word))) return undefined;
  const folder = place.isFolderGuessed ? undefined : start.folder;
  for (const declared of rule.commands) {
    for (const core of coresOf(declared, place.root)) {
      const isElsewhere = core.folder !== place.root && folder && core.folder && folder !== core.folder;
      const args = isElsewhere ? undefined : argumentsAfter(core.words, start, folder, place);
      if (!args) continue;
      const former = (words: string[]): string[] =>
        words.map((word, at) => at === 0 ? programNameOf(word) : word.toWellFormed());
      const plain = args.filter((word) => !word.startsWith("-"));
      const respelled = rule.commands.flatMap((one) =>
        [args, plain].map((rest) => [...formsOf(one).at(-1) ?? [], ...rest])
      );
      return {
        declared: declared.join(" "),
        readings: [readingOf(core.words, args, start, place)],
        formerSpellings: [start.written, ...respelled].map(former),
        isOwnScript: isOwnScript(start.words[0] ?? "", core.words[0] ?? "", folder, place),
        start,
      };
    }
  }
  return undefined;
}

/** Its very words, since `vercel ls` is no `vercel`, and the variables that the script sets for it. */
function isOwnCommandOf(script: Start, start: Start, place: RuleSetting): boolean {
  const command = ownCommandOf(script);
  if (!command?.folder) return false;
  const [folder, within] = [place.isFolderGuessed ? undefined : start.folder, { ...place, root: command.folder }];
  const isSameFolder = folder === undefined || place.realPath(folder) === place.realPath(command.folder);
  const hasVariables = Object.entries(command.variables)
    .every(([name, value]) => name in start.variables ? start.variables[name] === value : name in script.variables);
  return hasVariables && argumentsAfter(command.words, start, folder, within)?.length === 0 &&
    (isSameFolder || isOwnScript(start.words[0] ?? "", `./${command.words[0]}`, folder, within));
}

/** The own command of a script that the rule names counts as a call of that script. */
function matchOfOwnCommand(rule: OnceRule, start: Start, place: RuleSetting): Match | undefined {
  const program = programNameOf(start.words[0] ?? "");
  if (!rule.scriptPrograms?.includes(program) || start.words.some((word) => rule.unless.includes(word))) return;
  const script = [...new Set([place.root, start.folder ?? place.root])]
    .flatMap((folder) => rule.commands.flatMap((words) => scriptsCalledBy(words, folder)))
    .find((one) => isOwnCommandOf(one, start, place));
  if (!script || start.isRehearsal) return undefined;
  const match = matchOfStart(rule, { ...script, variables: { ...start.variables, ...script.variables } }, place);
  return match && { ...match, start };
}

/** One match for each time that the commands would do what the rule guards. */
export function matchesOfCommands(rule: OnceRule, starts: Start[], place: RuleSetting): Match[] {
  return starts.flatMap((start) => {
    const own = matchOfStart(rule, start, place) ?? matchOfOwnCommand(rule, start, place);
    // The person who wrote another script with the same command, such as one for tests, left it out of the rule.
    const forInner = own || runsScript(start) ? { ...rule, scriptPrograms: [] } : rule;
    const inner = matchesOfCommands(forInner, start.inner, place);
    // Alternatives are one call, which may be any of them.
    const whole = own ?? (start.hasAlternatives ? inner.find((one) => one.start?.inLoop) ?? inner[0] : undefined);
    if (!whole) return inner;
    const all = own ? [own, ...inner] : inner;
    return {
      ...whole,
      readings: all.flatMap(({ readings }) => readings),
      formerSpellings: all.flatMap(({ formerSpellings }) => formerSpellings),
    };
  });
}

/** Each host replaces other characters of a name, and Gemini CLI may not show where the server's ends. */
function comparableName(name: string): string {
  return name.replace(/[^A-Za-z0-9]+/g, "_").toLowerCase();
}

/** With `isCut`, the host has shown only the start of the tool's name. */
export function matchOfTool(
  rule: OnceRule,
  { server, tool, isCut }: { server: string; tool: string; isCut?: boolean },
  input: unknown,
): Match | undefined {
  if (rule.tool === undefined) return undefined;
  const [declared, called] = [comparableName(rule.tool), comparableName(`${server}/${tool}`)];
  if (isCut ? !declared.startsWith(called) : declared !== called) return undefined;
  const words = Object.entries(isObject(input) ? input : {}).map(([name, value]) => value === true ? name : value);
  if (words.some((word) => rule.unless.includes(word as string))) return undefined;
  if (isObject(input) && Object.entries(input).some(([name, value]) => /^dry[-_]?run$/i.test(name) && value === true)) {
    return undefined;
  }
  return {
    declared: rule.tool,
    readings: [{ words: wordsOfToolCall(input ?? {}) }],
    formerSpellings: [[declared, input ?? {}]],
    isOwnScript: false,
  };
}

/** What a rule's command or tool is known by, whatever the rule is called and however it spells it. */
export function actionOf(declared: string): string {
  const words = formsOf(declared.split(" ")).at(-1) as string[];
  const call = scriptCallIn(words);
  const [first = "", ...rest] = call ? [call.runner, ...call.names, ...call.args] : plainWords(words);
  return comparableName(
    [words.length === 1 && !/^[./]|\./.test(first) ? first : programNameOf(first), ...rest].join(" "),
  );
}

export function actionsOf({ commands, tool }: OnceRule): string[] {
  return [...commands.map((words) => words.join(" ")), ...tool ? [tool] : []].map(actionOf);
}
