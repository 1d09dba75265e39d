// Reads the recipes of a Makefile or a justfile, as far as they are plain. Nothing is run, so a value that only the tool
// could work out stays a variable, which no command is then taken to be equal to.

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
const MAX_EXPANSIONS = 8;
const MAX_EXPANDED_CHARS = 100_000;

function shellLine(text: string): string {
  const [, marks = "", line = ""] = /^([@+\-\s]*)(.*)$/s.exec(text) ?? [];
  return marks.includes("-") ? `{ ${line}\n} || true` : line;
}

function expandMake(text: string, values: Map<string, string>, depth = 0): string {
  if (depth > MAX_EXPANSIONS || text.length > MAX_EXPANDED_CHARS) return UNKNOWN_VALUE;
  return text.replace(/\$\$|\$[({]([\w.-]+)[)}]|\$\((?:[^()]|\([^()]*\))*\)|\$[@<^*]/g, (whole, name?: string) => {
    if (whole === "$$") return "$";
    if (name === undefined) return UNKNOWN_VALUE;
    return name === "MAKE" ? "make" : expandMake(values.get(name) ?? "", values, depth + 1);
  });
}

export function readMakefile(text: string): Recipes {
  const values = new Map<string, string>();
  const rules: { targets: string; needs: string; lines: string[]; isConditional: boolean }[] = [];
  let conditions = 0;
  for (const line of text.replace(/\\\r?\n[ \t]*/g, " ").split(/\r?\n/)) {
    const rule = rules.at(-1);
    if (line.startsWith("\t")) {
      rule?.lines.push(line.slice(1));
      if (rule && conditions > 0) rule.isConditional = true;
      continue;
    }
    const statement = line.replace(/#.*/, "").trim();
    const [, name, sign, value = ""] = /^(?:(?:export|override) +)?([\w.-]+) *([:?+!]*)= *(.*)$/.exec(statement) ?? [];
    const [, targets, needs = "", inline] = /^([^:=]+)::?([^;=]*)(?:;(.*))?$/.exec(statement) ?? [];
    if (/^ifn?(eq|def)\b/.test(statement)) conditions++;
    else if (statement === "endif") conditions--;
    else if (name && (sign !== "?" || !values.has(name))) {
      const known = sign === "+" ? `${values.get(name) ?? ""} ${value}` : value;
      values.set(name, conditions > 0 || sign === "!" ? `$(${UNKNOWN_VALUE})` : known);
    } else if (targets && !name) {
      rules.push({ targets, needs, lines: inline ? [inline] : [], isConditional: conditions > 0 });
    }
  }

  const wordsOf = (words: string): string[] => expandMake(words, values).split(/[\s|]+/).filter(Boolean);
  const byName = new Map<string, Recipe>();
  for (const { targets, needs, lines, isConditional } of rules) {
    const commands = lines.filter((line) => !/^[@\s]*(#|$)/.test(line)).map((line) =>
      shellLine(expandMake(line, values))
    );
    for (const target of wordsOf(targets)) {
      const earlier = byName.get(target);
      byName.set(target, {
        needs: [...earlier?.needs ?? [], ...wordsOf(needs)],
        lines: [...earlier?.lines ?? [], ...commands],
        isOpaque: earlier?.isOpaque ?? (isConditional || undefined),
      });
    }
  }
  for (const recipe of byName.values()) {
    if (byName.has(".IGNORE") || /(^|\s)(-\w*i|--ignore-errors)/.test(values.get("MAKEFLAGS") ?? "")) {
      recipe.isOpaque = true;
    }
    // One shell runs them all, and only the last line's exit code is sure to count.
    if (byName.has(".ONESHELL") && recipe.lines.length > 0) recipe.lines = [recipe.lines.join("\n")];
  }
  const first = values.get(".DEFAULT_GOAL") ?? byName.keys().find((name) => !/^\.|%/.test(name));
  return { byName, phony: new Set(byName.get(".PHONY")?.needs), first };
}

/** `args` stands where a recipe's parameter that takes all arguments is used. */
export function readJustfile(text: string, args: string): Recipes {
  const source = text.replace(/\\\r?\n[ \t]*/g, " ").replaceAll("\r\n", "\n");
  const values = new Map(
    source.matchAll(/^(?:export +)?([\w-]+) *:= *(["'])(.*?)\2 *$/gm).map(([, name, , value]) => [name, value]),
  );
  const byName = new Map<string, Recipe>();
  for (
    const [, name = "", parameters = "", needs = "", body = ""] of source.matchAll(
      /^@?([\w-]+)([^:\n]*):(?!=)([^\n#]*).*((?:\n(?:[ \t].*)?)*)/gm,
    )
  ) {
    const given = new Map(
      parameters.matchAll(/([*+]?)\$?([\w-]+)(?:=(["'])(.*?)\3)?/g).map((
        [, , parameter, , usual],
        place,
      ) => [parameter, (place === 0 && args) || (usual ?? "")]),
    );
    const lines = body.split("\n").map((line) => line.trim()).filter((line) => line && !/^@?#(?!!)/.test(line));
    const filled = lines.map((line) =>
      line.replace(/\{\{ *(.*?) *\}\}/g, (_, word) => given.get(word) ?? values.get(word) ?? UNKNOWN_VALUE)
    );
    const isOpaque = byName.has(name) || lines[0]?.startsWith("#!") || /[(&]/.test(needs) || undefined;
    byName.set(name, { needs: needs.split(/\s+/).filter(Boolean), lines: filled.map(shellLine), isOpaque });
  }
  for (const [, alias = "", name = ""] of source.matchAll(/^alias +([\w-]+) *:= *([\w-]+)/gm)) {
    byName.set(alias, { needs: [name], lines: [] });
  }
  return { byName, phony: new Set(byName.keys()), first: byName.keys().next().value };
}
