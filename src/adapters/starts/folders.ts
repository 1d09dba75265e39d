// Where a command does its work when its own options say so: `git -C`, `npm --prefix`, `pnpm --filter`.
import { dirname, isAbsolute, join, resolve } from "node:path";
import { foldersUpFrom, statIfPresent } from "../../platform/files.ts";
import { fileNameOf } from "../shell/command.ts";
import { scriptCallIn } from "../scripts/calls.ts";

export interface Placed {
  words: string[];
  /** Undefined where it is not known. */
  folder: string | undefined;
}

export const PACKAGE_MANAGERS = /^(npm|pnpm|yarn|bun)$/;

const FOLDER_OPTIONS: [program: RegExp, option: RegExp][] = [
  [/^git$/, /^-C$/],
  [PACKAGE_MANAGERS, /^(-C|--prefix|--dir|--cwd)$/],
  [/^(uv|poetry)$/, /^(-C|--directory|--project)$/],
  [/^cargo$/, /^(-C|--manifest-path)$/],
  [/^(terraform|tofu)$/, /^-chdir$/],
];

const MANIFESTS = ["package.json", "Cargo.toml", "pyproject.toml", "deno.json", "jsr.json", "pom.xml", "mix.exs"];

export function isPackageFolder(folder: string | undefined): boolean {
  try {
    return folder !== undefined && MANIFESTS.some((name) => statIfPresent(join(folder, name)));
  } catch {
    // An agent's word may be anything, such as a name too long for a file.
    return false;
  }
}

/** The nearest folder with a manifest, in the same checkout. With none, the folder itself. */
export function packageFolderOf(folder: string): string {
  for (const above of foldersUpFrom(folder)) {
    if (isPackageFolder(above)) return above;
    if (statIfPresent(join(above, ".git"))) break;
  }
  return folder;
}

/** Puts what a shell would for the present folder and the home folder. Undefined if anything else is expanded. */
export function pathOf(word: string, folder: string | undefined): string | undefined {
  const path = word.replace(/^(\$PWD|\$\{PWD\}|\$\(pwd\)|`pwd`)(?=$|\/)/, ".")
    .replace(/^(~|\$HOME|\$\{HOME\})(?=$|\/)/, (written) => Deno.env.get("HOME") ?? written).replaceAll("\\", "/");
  return /[$`\0]/.test(path) || (folder === undefined && !isAbsolute(path)) ? undefined : resolve(folder ?? "", path);
}

/** The words without these options, and the options' values. What follows `--` is another program's. */
function takeOptions(words: string[], option: RegExp, end: number): { words: string[]; values: string[] } {
  const taken = { words: [] as string[], values: [] as string[] };
  for (let place = 0; place < words.length; place++) {
    const [name = "", value] = (words[place] as string).split(/=(.*)/s, 2);
    if (place < end && option.test(name)) taken.values.push(value ?? words[++place] ?? "");
    else taken.words.push(words[place] as string);
  }
  return taken;
}

/** Where a program's own options end. */
function endOfOptions(program: string, words: string[]): number {
  const isOperand = (word: string, place: number): boolean =>
    place > 0 && !word.startsWith("-") &&
    !/^(-[CcFw]|--(dir|cwd|filter|directory|project))$/.test(words[place - 1] ?? "");
  const isOnlyFirst = program !== "npm" && program !== "cargo" && !words.includes("publish");
  const end = words.findIndex((word, place) => word === "--" || (isOnlyFirst && isOperand(word, place)));
  return end < 0 ? words.length : end;
}

type Members = typeof import("./members.ts");

let loadedMembers: Members | undefined;

class MembersNotLoaded extends Error {}

function members(): Members {
  if (!loadedMembers) throw new MembersNotLoaded("A workspace's members were asked for outside withMembers");
  return loadedMembers;
}

/**
 * Runs work that calls `placed` or `memberScriptsOf`. Few commands choose among a workspace's members, and what reads
 * those brings a YAML parser, which is slow to load. So it is loaded when the work asks for it, and the work begins again.
 */
export async function withMembers<Result>(work: () => Result): Promise<Result> {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof MembersNotLoaded)) throw error;
    loadedMembers = await import("./members.ts");
    return work();
  }
}

/** The command with the options that choose its folder taken out, and that folder. */
export function placed(command: Placed): Placed {
  const program = fileNameOf(command.words[0] ?? "");
  const option = FOLDER_OPTIONS.find(([name]) => name.test(program))?.[1];
  if (!option) return command;
  const { words, values } = takeOptions(command.words, option, endOfOptions(program, command.words));
  const folder = values.reduce(
    (from, value) => pathOf(value.endsWith("Cargo.toml") ? dirname(value) : value, from),
    command.folder,
  );
  const chooses = program === "cargo" ? /^(-p|--package)$/ : /^(-F|--filter|--workspace|-w)$/;
  if (!/^(npm|pnpm|yarn|bun|cargo)$/.test(program) || scriptCallIn(words)) return { words, folder };
  const chosen = takeOptions(words, chooses, endOfOptions(program, words));
  if (chosen.values.length === 0) return { words, folder };
  const only = folder === undefined || program === "cargo" ? undefined : members().onlyChosen(folder, chosen.values);
  return only === undefined ? { words, folder: undefined } : { words: chosen.words, folder: only };
}

/** For a command that hands a script on to a workspace's members, what it runs in each. Undefined if none is found. */
export function memberScriptsOf({ words, folder }: Placed): Placed[] | undefined {
  const script = scriptCallIn(words);
  const mayHandOn = script ? script.options.length > 0 : /^(turbo|lerna|nx|yarn) /.test(words.join(" "));
  const scripts = mayHandOn && folder !== undefined ? members().scriptsHandedOn({ script, words }, folder) : undefined;
  if (!scripts?.length || words.some((word) => /^--(dry(-run)?(=.*)?|help)$/.test(word)) && !script) return undefined;
  return scripts.map(({ name, folder }) => ({
    words: [script?.manager ?? "npm", "run", name, "--", ...script?.args ?? []],
    folder,
  }));
}
