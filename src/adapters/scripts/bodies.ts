// What a named script runs, read from the file that defines it, and given as one bash line. The line exits 0 exactly
// when the script would, so the reader of shell lines can say what the script's exit code shows.
import { basename, join, resolve } from "node:path";
import { parse as parseToml } from "smol-toml";
import { foldersUpFrom, MAX_DOCUMENT_BYTES, readBounded, statIfPresent } from "../../platform/files.ts";
import { isObject, type JsonObject } from "../../platform/json.ts";
import { parseJsonc } from "../../platform/jsonc.ts";
import { posixWord } from "../../platform/shell.ts";
import { decodeText } from "../../platform/text.ts";
import type { ScriptCall, ScriptRunner } from "./calls.ts";
import { type GivenValues, readJustfile, readMakefile, type Recipes } from "./recipes.ts";

export interface ScriptBody {
  /** The file that defines it, and the folder that it runs in. */
  file: string;
  folder: string;
  /** Absent if the file has no such script, or it is not plain. */
  line?: string;
  /** In place of `line`, for a recipe that is not plain: all that it may run. Its exit code shows nothing. */
  possibleLine?: string;
}

type Lines = Pick<ScriptBody, "line" | "possibleLine">;

export const SCRIPT_FILES: Record<ScriptRunner, string[]> = {
  package: ["package.json"],
  make: ["GNUmakefile", "makefile", "Makefile"],
  just: ["justfile", "Justfile", ".justfile"],
  mise: [
    "mise.toml",
    ".mise.toml",
    "mise/config.toml",
    ".mise/config.toml",
    ".config/mise.toml",
    ".config/mise/config.toml",
  ],
  deno: ["deno.json", "deno.jsonc"],
  composer: ["composer.json"],
};

const MISE_TASK_FOLDERS = ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];

const tableIn = (value: unknown): JsonObject => isObject(value) ? value : {};
const textsIn = (value: unknown): string[] => [value].flat().filter((one) => typeof one === "string");

/** Each has a shell of its own, and the first to fail ends the script. */
function inTurn(lines: string[]): string | undefined {
  return lines.length > 0 ? lines.map((line) => `( ${line.trim() || ":"}\n)`).join(" && ") : undefined;
}

function withArgs(lines: string[], args: string): string[] {
  return lines.map((line, place) => place === lines.length - 1 && args ? `${line.trimEnd()} ${args}` : line);
}

interface Source {
  bytes: Uint8Array;
  folder: string;
  name: string | undefined;
  /** Quoted for a shell. */
  args: string;
  manager?: string;
  values: GivenValues;
}

function ofRecipes(
  program: string,
  { byName, phony, first }: Recipes,
  { name = first, folder, values }: Source,
): Lines {
  const recipe = byName.get(name ?? "");
  if (!name || !recipe) return {};
  const isDue = (target: string): boolean => phony.has(target) || !statIfPresent(join(folder, target));
  const making = (targets: string[]): string[] => targets.map((target) => `${program} ${posixWord(target)}`);
  if (!recipe.isOpaque && isDue(name)) {
    const needs = recipe.needs.filter((need) => byName.has(need) || !statIfPresent(join(folder, need)));
    return { line: inTurn([...making(needs), ...recipe.lines]) };
  }
  // Files that are built already are not followed, since a generated Makefile has thousands.
  const needs = program === "make" ? recipe.needs.filter((need) => byName.has(need) && isDue(need)) : [];
  // A target's own variables work as if they were given, so it is read again with them.
  const given = { ...recipe.ownValues, ...values.given };
  const isGiven = Object.keys(given).length === Object.keys(values.given ?? {}).length;
  const again = [program, name, ...Object.entries(given).map((pair) => pair.join("="))].map(posixWord).join(" ");
  return { possibleLine: isGiven ? inTurn([...making(needs), ...recipe.possibleLines]) : again };
}

const LINES: Record<Exclude<ScriptRunner, "make" | "just">, (source: Source) => string | undefined> = {
  package({ bytes, folder, name = "", args, manager }) {
    const manifest = tableIn(parseJsonc(bytes));
    const scripts = tableIn(manifest.scripts);
    const main = withArgs(textsIn(scripts[name]), args);
    const isYarn2 = manager === "yarn" &&
      (/^yarn@(?!1\.)/.test(String(manifest.packageManager)) || statIfPresent(join(folder, ".yarnrc.yml")));
    if (main.length === 0 || manager === "node" || isYarn2) return inTurn(main);
    return inTurn([...textsIn(scripts[`pre${name}`]), ...main, ...textsIn(scripts[`post${name}`])]);
  },
  mise({ bytes, folder, name = "", args }) {
    const task = tableIn(parseToml(decodeText(bytes)).tasks)[name];
    const file = MISE_TASK_FOLDERS.map((tasks) => `./${tasks}/${name.replaceAll(":", "/")}`)
      .flatMap((path) => [path, `${path}/_default`])
      .find((path) => statIfPresent(join(folder, path))?.isFile);
    if (task === undefined) return file && `${posixWord(file)} ${args}`;
    const { run = task, depends, depends_post, dir = ".", env, shell } = tableIn(task);
    // A template, another interpreter, or a step that is a table, is more than a shell line can say.
    const steps = run === task && isObject(task) ? [] : [run].flat();
    if (shell || steps.some((step) => typeof step !== "string" || /\{[{%]|^\s*#!/.test(step))) return undefined;
    const variables = Object.entries(tableIn(env)).map(([key, value]) => `export ${posixWord(`${key}=${value}`)}\n`);
    const lines = withArgs(textsIn(run), args).map((line) =>
      `set -e\ncd ${posixWord(String(dir))}\n${variables.join("")}${line}`
    );
    return inTurn([
      ...textsIn(depends).map((need) => `mise run ${need}`),
      ...lines,
      ...textsIn(depends_post).map((need) => `mise run ${need}`),
    ]);
  },
  deno({ bytes, name = "", args }) {
    const task = tableIn(tableIn(parseJsonc(bytes)).tasks)[name];
    const { command = task, dependencies } = tableIn(task);
    return inTurn([
      ...textsIn(dependencies).map((need) => `deno task ${posixWord(need)}`),
      ...withArgs(textsIn(command), args),
    ]);
  },
  composer({ bytes, name = "", args }) {
    const lines = textsIn(tableIn(tableIn(parseJsonc(bytes)).scripts)[name]);
    return inTurn(
      withArgs(
        lines.filter((line) => !line.endsWith("::disableProcessTimeout")).map((line) =>
          line.replace(/^@(php|composer) /, "$1 ").replace(/^@/, "composer run ")
        ),
        args,
      ),
    );
  },
};

function linesOf(runner: ScriptRunner, source: Source): Lines {
  if (runner === "make") return ofRecipes(runner, readMakefile(decodeText(source.bytes), source.values), source);
  if (runner === "just") return ofRecipes(runner, readJustfile(decodeText(source.bytes), source.args), source);
  return { line: LINES[runner](source) };
}

/** Make reads only the folder that it is in. The others look upward. */
function definingFile(runner: ScriptRunner, start: string): { file: string; folder: string } | undefined {
  for (const folder of runner === "make" ? [start] : foldersUpFrom(start)) {
    const name = SCRIPT_FILES[runner].find((one) => statIfPresent(join(folder, one))?.isFile);
    if (name) return { file: join(folder, name), folder };
    if (statIfPresent(join(folder, ".git")) || !basename(folder)) return undefined;
  }
}

/** Undefined if no file defines scripts for the call. `from` is the folder of the command that makes it. */
export function bodyOf(
  { runner, names, args, folder: named, manager }: ScriptCall,
  from: string,
  values: GivenValues = {},
): ScriptBody | undefined {
  const found = definingFile(runner, resolve(from, named ?? "."));
  if (!found) return undefined;
  if (names.length > 1) return { ...found, line: inTurn(names.map((name) => `make ${posixWord(name)}`)) };
  try {
    const bytes = readBounded(found.file, MAX_DOCUMENT_BYTES, "SOURCE_UNAVAILABLE");
    return {
      ...found,
      ...linesOf(runner, {
        bytes,
        folder: found.folder,
        name: names[0],
        args: args.map(posixWord).join(" "),
        manager,
        values,
      }),
    };
  } catch {
    // The script's own runner will report a file that cannot be read. To us it is one more that we cannot see into.
    return found;
  }
}
