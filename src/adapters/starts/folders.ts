// Where a command does its work when its own options say so: `git -C`, `npm --prefix`, `pnpm --filter`.
import { dirname, isAbsolute, join, resolve } from "node:path";
import { foldersUpFrom, statIfPresent } from "../../platform/files.ts";
import { handedOn, isChosen, type Member, packageMembers } from "../proposals/members.ts";
import { Project } from "../proposals/project.ts";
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

function workspaceAround(folder: string): { root: string; members: Member[] } | undefined {
  for (const root of foldersUpFrom(folder)) {
    const members = statIfPresent(join(root, "package.json")) ? packageMembers(new Project(root)) : [];
    if (members.length > 0) return { root, members };
    if (statIfPresent(join(root, ".git"))) break;
  }
  return undefined;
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
  const workspace = folder === undefined || program === "cargo" ? undefined : workspaceAround(folder);
  const [only, other] = workspace?.members.filter((one) => chosen.values.some((value) => isChosen(one, value))) ?? [];
  return workspace && only && !other
    ? { words: chosen.words, folder: join(workspace.root, only.folder) }
    : { words, folder: undefined };
}

/** For a command that hands a script on to a workspace's members, what it runs in each. Undefined if none is found. */
export function memberScriptsOf({ words, folder }: Placed): Placed[] | undefined {
  const script = scriptCallIn(words);
  let root = "";
  const members = (): Member[] => {
    const workspace = folder === undefined ? undefined : workspaceAround(folder);
    root = workspace?.root ?? "";
    return workspace?.members ?? [];
  };
  const scripts = handedOn({ script, words }, members);
  if (!scripts?.length || words.some((word) => /^--(dry(-run)?(=.*)?|help)$/.test(word)) && !script) return undefined;
  return scripts.map(({ name, folder }) => ({
    words: [script?.manager ?? "npm", "run", name, "--", ...script?.args ?? []],
    folder: join(root, folder),
  }));
}
