// Reads the recipes of a Makefile or a justfile, as far as they are plain. Nothing is run, so a value that only the tool
// could work out stays a variable, which no command is then taken to be equal to.
import { posixWord } from "../../platform/shell.ts";
import { MakeConditions } from "./make_conditions.ts";
import { MakeValues, UNKNOWN_IN_MAKE, UNKNOWN_VALUE } from "./make_values.ts";

export interface Recipe {
  /** The recipes that run first. */
  needs: string[];
  /** Shell lines, each run by a shell of its own. One whose failure is ignored ends in `|| true`. */
  lines: string[];
  /** It is a program in some language, or is defined in more ways than one. */
  isOpaque?: true;
  /** Every shell line that it may run, in any of its ways. For just, these start the recipes that it needs, too. */
  possibleLines: string[];
  /** The variables that it sets for itself, and for the recipes that it needs. */
  ownValues?: Record<string, string>;
}

export interface Recipes {
  /** In the order of the file. */
  byName: Map<string, Recipe>;
  /** Make does nothing for any other target, if a file of its name is up to date. */
  phony: Set<string>;
  first?: string;
}

const MAX_RECIPE_PARTS = 200;
const MAX_LINE_CHARS = 10_000;

function shellLine(text: string): string {
  const [, marks = "", line = ""] = /^([@+\-\s]*)(.*)$/s.exec(text) ?? [];
  return marks.includes("-") ? `{ ${line}\n} || true` : line;
}

/** A Makefile may set the environment's `variables` anew, and cannot change those that are `given` as arguments. */
export type GivenValues = Partial<Record<"variables" | "given", Record<string, string | undefined>>>;

interface MakeRule {
  targets: string;
  needs: string;
  lines: string[];
  isConditional: boolean;
  /** Make passes over the rule itself, or over the lines at these places. */
  isRuledOut: boolean;
  linesRuledOut: Set<number>;
  ownValues?: Record<string, string>;
}

export function readMakefile(text: string, { variables = {}, given = {} }: GivenValues = {}): Recipes {
  const values = new MakeValues(variables);
  const rules: MakeRule[] = [];
  const exported = new Set<string>();
  const conditions = new MakeConditions(variables, Object.keys(given));
  const assign = (name: string, sign: string, value: string): void => {
    values.assign(name, sign, value);
    conditions.assign(name, sign, value);
  };
  const ruleFor = (targets: string): MakeRule => {
    const { isInside: isConditional, isRuledOut } = conditions;
    return { targets, needs: "", lines: [], isConditional, isRuledOut, linesRuledOut: new Set() };
  };
  let isInDefine = false;
  for (const line of text.replace(/\\\r?\n[ \t]*/g, " ").split(/\r?\n/)) {
    const rule = rules.at(-1);
    const defined = /^(?:(?:export|override) +)?define +([\w.-]+)/.exec(line)?.[1];
    if (defined) assign(defined, "", UNKNOWN_IN_MAKE);
    if (defined || isInDefine) {
      isInDefine = line.trim() !== "endef";
      continue;
    }
    if (line.startsWith("\t")) {
      if (conditions.isRuledOut) rule?.linesRuledOut.add(rule.lines.length);
      rule?.lines.push(line.slice(1));
      if (rule && conditions.isInside) rule.isConditional = true;
      continue;
    }
    const statement = line.replace(/#.*/, "").trim();
    const [, name, sign = "", value = ""] = /^(?:(?:export|override) +)?([\w.-]+) *([:?+!]*)= *(.*)$/.exec(statement) ??
      [];
    const [, targets, needs = "", inline] = /^([^:=]+)::?([^;=]*)(?:;(.*))?$/.exec(statement) ?? [];
    if (/^export /.test(statement)) {
      for (const one of name ? [name] : statement.split(/ +/).slice(1)) exported.add(one);
    }
    if (conditions.read(statement)) continue;
    if (/^[-s]?include /.test(statement)) {
      values.mayHaveOthers = true;
      conditions.include();
    } else if (name) {
      const isFixed = Object.hasOwn(given, name) && !statement.startsWith("override ");
      if (isFixed || (sign === "?" && values.has(name))) continue;
      if (conditions.isInside || sign === "!") assign(name, "", UNKNOWN_IN_MAKE);
      else assign(name, sign, value);
    } else if (targets && !name) {
      rules.push({ ...ruleFor(targets), needs, lines: inline ? [inline] : [] });
    } else if (!name && /^[^:=]+:/.test(statement)) {
      // A variable for one target changes what its recipe runs.
      const [, own, value = ""] = /^[^:]+: *(?:(?:export|override) +)?(\w+) *[:?]*= *(.*)$/.exec(statement) ?? [];
      const ownValues = own ? { [own]: values.expand(value).slice(0, MAX_LINE_CHARS) } : undefined;
      rules.push({ ...ruleFor(statement.split(":")[0] as string), isConditional: true, ownValues });
    }
  }

  const wordsOf = (words: string): string[] => values.expand(words).split(/[\s|]+/).filter(Boolean);
  const byName = new Map<string, Recipe>();
  const phony = new Set<string>();
  const exports = [...exported].filter((name) => /^\w+$/.test(name) && values.has(name)).slice(0, MAX_RECIPE_PARTS)
    .map((name) => posixWord(`${name}=${values.expand(`$(${name})`).slice(0, MAX_LINE_CHARS)}`)).join(" ");
  for (const { targets, needs, lines, isConditional, isRuledOut, linesRuledOut, ownValues } of rules) {
    const shellLines = lines.map((line) => /^[@\s]*(#|$)/.test(line) ? [] : [shellLine(values.expand(line))]);
    const [commands, needed] = [shellLines.flat(), wordsOf(needs)];
    const possible = shellLines.filter((_, place) => !linesRuledOut.has(place)).flat();
    for (const target of wordsOf(targets).slice(0, MAX_RECIPE_PARTS)) {
      const recipe: Recipe = byName.get(target) ?? { needs: [], lines: [], possibleLines: [] };
      byName.set(target, recipe);
      const isTooLong = recipe.needs.length + needed.length + commands.length > MAX_RECIPE_PARTS;
      // A second recipe replaces the first, or with `::` follows it.
      if (isConditional || isTooLong || (recipe.lines.length > 0 && commands.length > 0)) recipe.isOpaque = true;
      if (target === ".PHONY") needed.forEach((need) => phony.add(need));
      if (!isRuledOut) {
        recipe.possibleLines.push(...possible.slice(0, MAX_RECIPE_PARTS - recipe.possibleLines.length));
        if (ownValues) recipe.ownValues = Object.assign(recipe.ownValues ?? {}, ownValues);
      }
      if (isTooLong) continue;
      recipe.needs.push(...needed);
      if (commands.length > 0) recipe.lines = commands;
    }
  }
  const ignoresErrors = byName.has(".IGNORE") || /(^|\s)(-\w*i|--ignore-errors)/.test(values.get("MAKEFLAGS") ?? "");
  for (const recipe of byName.values()) {
    if (ignoresErrors) recipe.isOpaque = true;
    // One shell runs them all, and only the last line's exit code is sure to count.
    for (const key of ["lines", "possibleLines"] as const) {
      if (byName.has(".ONESHELL") && recipe[key].length > 0) recipe[key] = [recipe[key].join("\n")];
      if (exports) recipe[key] = recipe[key].map((line) => `export ${exports}\n${line}`);
    }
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
    const isScript = lines[0]?.startsWith("#!");
    const isOpaque = isUnusual || withAttributes.has(name) || byName.has(name) || isScript || /[(&]/.test(needs) ||
      undefined;
    const commands = filled.map(shellLine);
    const calls = (needs.match(/\([^()]*\)|[\w-]+/g) ?? []).map((need) => `just ${need.replace(/[()]/g, "")}`);
    const ofScript = /^#!.*\b(ba|da|z)?sh\b/.test(lines[0] ?? "") ? [filled.join("\n")] : [];
    const possible = [...byName.get(name)?.possibleLines ?? [], ...calls, ...isScript ? ofScript : commands];
    byName.set(name, {
      needs: needs.split(/\s+/).filter(Boolean),
      lines: commands,
      isOpaque,
      possibleLines: possible.slice(0, MAX_RECIPE_PARTS),
    });
  }
  for (const [, alias = "", name = ""] of source.matchAll(/^alias +([\w-]+) *:= *([\w-]+)/gm)) {
    byName.set(alias, { needs: [name], lines: [], possibleLines: [] });
  }
  return { byName, phony: new Set(byName.keys()), first: byName.keys().next().value };
}
