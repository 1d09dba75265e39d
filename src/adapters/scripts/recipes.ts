// Reads the recipes of a Makefile or a justfile, as far as they are plain. Nothing is run, so a value that only the tool
// could work out stays a variable, which no command is then taken to be equal to.
import { posixWord } from "../../platform/shell.ts";

export interface Recipe {
  /** The recipes that run first. */
  needs: string[];
  /** Shell lines, each run by a shell of its own. One whose failure is ignored ends in `|| true`. */
  lines: string[];
  /** It is a program in some language, or is defined in more ways than one. */
  isOpaque?: true;
}

export interface Recipes {
  /** In the order of the file. */
  byName: Map<string, Recipe>;
  /** Make does nothing for any other target, if a file of its name is up to date. */
  phony: Set<string>;
  first?: string;
}

const UNKNOWN_VALUE = "$UNKNOWN";
const UNKNOWN_IN_MAKE = "$(unknown value)";
const MAX_EXPANSIONS = 8;
const MAX_EXPANDED_CHARS = 2_000_000;
const MAX_RECIPE_PARTS = 200;
const MAX_LINE_CHARS = 10_000;

function shellLine(text: string): string {
  const [, marks = "", line = ""] = /^([@+\-\s]*)(.*)$/s.exec(text) ?? [];
  return marks.includes("-") ? `{ ${line}\n} || true` : line;
}

/** Make gives these a value of its own. */
const BUILT_IN = /^(AR|CC|CPP|CXX|RM|SHELL|CURDIR|PWD|HOME|PATH|MAKE\w+)$/;

/** The variables of a Makefile. */
class Values extends Map<string, string> {
  /** Another file may set any variable. */
  hasIncludes = false;
  /** For the whole file, because a few variables that name each other can stand for any amount of text. */
  #charsLeft = MAX_EXPANDED_CHARS;

  expand(text: string, depth = 0): string {
    if (depth === 0 && !text.includes("$")) return text;
    if (depth > MAX_EXPANSIONS || (this.#charsLeft -= text.length + 1) < 0) return UNKNOWN_VALUE;
    return text.replace(/\$\$|\$[({]([\w.-]+)[)}]|\$\((?:[^()]|\([^()]*\))*\)|\$[^(]/g, (whole, name?: string) => {
      if (whole === "$$") return "$";
      if (name === "MAKE") return "make";
      if (name === undefined || (!this.has(name) && (this.hasIncludes || BUILT_IN.test(name)))) return UNKNOWN_VALUE;
      return this.expand(this.get(name) ?? "", depth + 1);
    });
  }
}

/** A Makefile may set the environment's `variables` anew, and cannot change those that are `given` as arguments. */
export type GivenValues = Partial<Record<"variables" | "given", Record<string, string | undefined>>>;

export function readMakefile(text: string, { variables = {}, given = {} }: GivenValues = {}): Recipes {
  const values = new Values(Object.entries(variables).map(([name, value]) => [name, value ?? UNKNOWN_IN_MAKE]));
  const rules: { targets: string; needs: string; lines: string[]; isConditional: boolean }[] = [];
  const exported = new Set<string>();
  let conditions = 0;
  let isInDefine = false;
  for (const line of text.replace(/\\\r?\n[ \t]*/g, " ").split(/\r?\n/)) {
    const rule = rules.at(-1);
    const defined = /^(?:(?:export|override) +)?define +([\w.-]+)/.exec(line)?.[1];
    if (defined) values.set(defined, UNKNOWN_IN_MAKE);
    if (defined || isInDefine) {
      isInDefine = line.trim() !== "endef";
      continue;
    }
    if (line.startsWith("\t")) {
      rule?.lines.push(line.slice(1));
      if (rule && conditions > 0) rule.isConditional = true;
      continue;
    }
    const statement = line.replace(/#.*/, "").trim();
    const [, name, sign, value = ""] = /^(?:(?:export|override) +)?([\w.-]+) *([:?+!]*)= *(.*)$/.exec(statement) ?? [];
    const [, targets, needs = "", inline] = /^([^:=]+)::?([^;=]*)(?:;(.*))?$/.exec(statement) ?? [];
    if (/^export /.test(statement)) {
      for (const one of name ? [name] : statement.split(/ +/).slice(1)) exported.add(one);
    }
    if (/^ifn?(eq|def)\b/.test(statement)) conditions++;
    else if (statement === "endif") conditions--;
    else if (/^[-s]?include /.test(statement)) values.hasIncludes = true;
    else if (name && Object.hasOwn(given, name)) continue;
    else if (name && (sign !== "?" || !values.has(name))) {
      const known = sign === "+" ? `${values.get(name) ?? ""} ${value}` : value;
      values.set(
        name,
        conditions > 0 || sign === "!"
          ? UNKNOWN_IN_MAKE
          : sign?.startsWith(":")
          ? values.expand(known).replaceAll("$", "$$$$")
          : known,
      );
    } else if (targets && !name) {
      rules.push({ targets, needs, lines: inline ? [inline] : [], isConditional: conditions > 0 });
    } else if (!name && /^[^:=]+:/.test(statement)) {
      // A variable for one target changes what its recipe runs.
      rules.push({ targets: statement.split(":")[0] as string, needs: "", lines: [], isConditional: true });
    }
  }

  const wordsOf = (words: string): string[] => values.expand(words).split(/[\s|]+/).filter(Boolean);
  const byName = new Map<string, Recipe>();
  const phony = new Set<string>();
  const exports = [...exported].filter((name) => /^\w+$/.test(name) && values.has(name)).slice(0, MAX_RECIPE_PARTS)
    .map((name) => posixWord(`${name}=${values.expand(`$(${name})`).slice(0, MAX_LINE_CHARS)}`)).join(" ");
  for (const { targets, needs, lines, isConditional } of rules) {
    const commands = lines.filter((line) => !/^[@\s]*(#|$)/.test(line)).map((line) => shellLine(values.expand(line)));
    const needed = wordsOf(needs);
    for (const target of wordsOf(targets).slice(0, MAX_RECIPE_PARTS)) {
      const recipe = byName.get(target) ?? { needs: [], lines: [] };
      byName.set(target, recipe);
      const isTooLong = recipe.needs.length + needed.length + commands.length > MAX_RECIPE_PARTS;
      // A second recipe replaces the first, or with `::` follows it.
      if (isConditional || isTooLong || (recipe.lines.length > 0 && commands.length > 0)) recipe.isOpaque = true;
      if (target === ".PHONY") needed.forEach((need) => phony.add(need));
      if (isTooLong) continue;
      recipe.needs.push(...needed);
      if (commands.length > 0) recipe.lines = commands;
    }
  }
  const ignoresErrors = byName.has(".IGNORE") || /(^|\s)(-\w*i|--ignore-errors)/.test(values.get("MAKEFLAGS") ?? "");
  for (const recipe of byName.values()) {
    if (ignoresErrors) recipe.isOpaque = true;
    // One shell runs them all, and only the last line's exit code is sure to count.
    if (byName.has(".ONESHELL") && recipe.lines.length > 0) recipe.lines = [recipe.lines.join("\n")];
    if (exports) recipe.lines = recipe.lines.map((line) => `export ${exports}\n${line}`);
  }
  const first = values.get(".DEFAULT_GOAL") ?? byName.keys().find((name) => !/^\.|%/.test(name));
  return { byName, phony, first };
}

/** `args` stands where a recipe's parameter that takes all arguments is used. */
export function readJustfile(text: string, args: string): Recipes {
  const source = text.replace(/\\\r?\n[ \t]*/g, " ").split(/\r?\n/)
    .map((line) => line.length > MAX_LINE_CHARS ? line.replace(/\S.*/s, UNKNOWN_VALUE) : line).join("\n");
  // These change where, or by what, every line is run.
  const isUnusual = /^set +(working-directory|shell *:=(?! *\[ *["'](ba|z)?sh["']))/m.test(source);
  const withAttributes = new Set(
    source.matchAll(/^(?:\[.*\n){1,20}@?([\w-]+)/gm)
      .filter(([text]) => /\b(script|working-directory|no-cd|confirm|env)\b/.test(text)).map(([, name]) => name),
  );
  const values = new Map(
    source.matchAll(/^(?:export +)?([\w-]+) *:= *(["'])([^"'\n]{0,1000})\2 *$/gm).map((
      [, name, , value],
    ) => [name, value]),
  );
  const byName = new Map<string, Recipe>();
  for (
    const [, name = "", parameters = "", needs = "", body = ""] of source.matchAll(
      /^@?([\w-]+)(?![\w-])((?:[^:\n"']|"[^"\n]*"|'[^'\n]*')*):(?!=)([^\n#]*).*((?:\n(?:[ \t].*)?)*)/gm,
    )
  ) {
    const given = new Map(
      parameters.matchAll(/([*+]?)\$?([\w-]+)(?:=(["'])(.{0,1000}?)\3)?/g).map((
        [, , parameter, , usual],
        place,
      ) => [parameter, (place === 0 && args) || (usual ?? "")]),
    );
    const lines = body.split("\n").map((line) => line.trim()).filter((line) => line && !/^@?#(?!!)/.test(line));
    const filled = lines.map((line) =>
      line.replace(/\{\{([^{}]*)\}\}/g, (_, word) => given.get(word.trim()) ?? values.get(word.trim()) ?? UNKNOWN_VALUE)
    );
    const isOpaque = isUnusual || withAttributes.has(name) || byName.has(name) || lines[0]?.startsWith("#!") ||
      /[(&]/.test(needs) || undefined;
    byName.set(name, { needs: needs.split(/\s+/).filter(Boolean), lines: filled.map(shellLine), isOpaque });
  }
  for (const [, alias = "", name = ""] of source.matchAll(/^alias +([\w-]+) *:= *([\w-]+)/gm)) {
    byName.set(alias, { needs: [name], lines: [] });
  }
  return { byName, phony: new Set(byName.keys()), first: byName.keys().next().value };
}
