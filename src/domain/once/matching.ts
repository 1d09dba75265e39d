// Whether a once rule speaks of a call, and what makes two such calls the same.
import { isAbsolute, posix, resolve } from "node:path";
import { formsOf, programNameOf } from "../../adapters/shell/launchers.ts";
import type { OnceRule } from "../../config/rules.ts";
import { digestOfJson } from "../../platform/digest.ts";
import { isObject } from "../../platform/json.ts";

export interface Match {
  /** The command or tool as the rule names it. It holds nothing that the agent wrote. */
  declared: string;
  /** A digest of the rule's name and the call's arguments. */
  identity: string;
  /** It names the project's own script by its whole path, so it does not matter where it runs. */
  isOwnScript: boolean;
}

export interface Place {
  /** The project's root. */
  root: string;
  /** Where the command runs, if that is certain. */
  folder: string | undefined;
  realPath(path: string): string;
}

function slashed(path: string): string {
  return posix.normalize(path.replaceAll("\\", "/"));
}

function isOwnScript(word: string, declared: string, { root, folder, realPath }: Place): boolean {
  if (!declared.includes("/") || (folder === undefined && !isAbsolute(word))) return false;
  return realPath(resolve(folder ?? "", slashed(word))) === realPath(resolve(root, declared));
}

/** A script of the same name is taken for the declared one, unless its path shows that it is another. */
function isProgram(word: string, declared: string, place: Place): boolean {
  if (programNameOf(word) !== programNameOf(declared)) return false;
  const [path, wanted] = [slashed(word), slashed(declared)];
  const hasNoPlainPath = (text: string): boolean => !/[\\/]/.test(text) || /[$`]|^~/.test(text);
  if (path === wanted || hasNoPlainPath(word) || hasNoPlainPath(declared)) return true;
  if (isOwnScript(word, declared, place)) return true;
  return place.folder === undefined && !isAbsolute(word);
}

export function matchOfCommand(rule: OnceRule, words: string[], place: Place): Match | undefined {
  if (words.some((word) => rule.unless.includes(word))) return undefined;
  for (const declared of rule.commands) {
    const [program = "", ...leading] = formsOf(declared).at(-1) as string[];
    const [first, ...args] = formsOf(words).find(([first = "", ...args]) =>
      leading.every((word, index) =>
        word === args[index]
      ) && isProgram(first, program, place)
    ) ?? [];
    if (first === undefined) continue;
    const identity = digestOfJson([rule.name, programNameOf(program), ...args.map((word) => word.toWellFormed())]);
    return { declared: declared.join(" "), identity, isOwnScript: isOwnScript(first, program, place) };
  }
  return undefined;
}

/** Each host replaces other characters of a name, and Gemini CLI may not show where the server's ends. */
function comparableName(name: string): string {
  return name.replace(/[^A-Za-z0-9]+/g, "_").toLowerCase();
}

export function matchOfTool(rule: OnceRule, server: string, tool: string, input: unknown): Match | undefined {
  if (rule.tool === undefined || comparableName(rule.tool) !== comparableName(`${server}/${tool}`)) return undefined;
  const words = Object.entries(isObject(input) ? input : {}).map(([name, value]) => value === true ? name : value);
  if (rule.unless.some((word) => words.includes(word))) return undefined;
  const identity = digestOfJson([rule.name, comparableName(rule.tool), input ?? {}]);
  return { declared: rule.tool, identity, isOwnScript: false };
}
