import { visit } from "jsonc-parser";
import { readShellLine } from "../../adapters/shell/line.ts";
import { parseDocument } from "../../config/documents.ts";
import type { Check, OnceRule, Rules } from "../../config/rules.ts";
import { type DeclaredRules, rulesSchema } from "../../config/rules_schema.ts";
import { declaredSteps } from "../../domain/checks/declared.ts";
import { jsonPath } from "../../platform/json.ts";
import { type Problem, refuseProblems } from "../../platform/refusal.ts";
import { decodeText } from "../../platform/text.ts";

/** A parser keeps the last of two equal keys, and makes `__proto__` no key at all. Either would lose a rule unseen. */
function lostKeys(text: string): Problem[] {
  const seen = new Set<string>();
  const problems: Problem[] = [];
  visit(text, {
    onObjectProperty(key, _offset, _length, _line, _column, parent) {
      const path = jsonPath([...parent(), key]);
      if (key === "__proto__") problems.push({ path, message: "unknown key" });
      else if (seen.has(path)) problems.push({ path, message: "is given twice" });
      seen.add(path);
    },
  });
  return problems;
}

function checkOf(name: string, { command, ...more }: DeclaredRules["checks"][string], problems: Problem[]): Check {
  const commands = [command].flat();
  const spellings = commands.flatMap((text) => {
    const steps = declaredSteps(text);
    if (typeof steps !== "string") return [steps];
    problems.push({ path: jsonPath(["checks", name, "command"]), message: steps });
    return [];
  });
  return { name, commands, spellings, ...more };
}

function leadingWords(texts: string[], path: string[], problems: Problem[]): string[][] {
  return texts.flatMap((text) => {
    const line = readShellLine(text, { folder: undefined, dialect: "bash" });
    const [only, ...others] = line.readable ? line.commands : [];
    const isPlain = only && others.length === 0 && only.words.every(({ literal }) => literal) &&
      only.assignments.length === 0;
    if (isPlain) return [only.words.map((word) => word.text)];
    const message = "must be the leading words of one command, with no variable, pattern, pipe or chain";
    problems.push({ path: jsonPath(path), message });
    return [];
  });
}

function onceRuleOf(name: string, declared: DeclaredRules["once"][string], problems: Problem[]): OnceRule {
  const { command = [], unless = [], requires = [], ...more } = declared;
  const commands = leadingWords([command].flat(), ["once", name, "command"], problems);
  return { name, commands, unless, requires, ...more };
}

/** Throws RULES_INVALID, with each key that is wrong. */
export function parseRules(path: string, bytes: Uint8Array): Rules {
  const declared = parseDocument(path, bytes, rulesSchema, "RULES_INVALID");
  const problems = lostKeys(decodeText(bytes));
  const checks = Object.entries(declared.checks).map(([name, check]) => checkOf(name, check, problems));
  const once = Object.entries(declared.once).map(([name, rule]) => onceRuleOf(name, rule, problems));
  const wrappers = declared.wrappers && leadingWords(declared.wrappers, ["wrappers"], problems);
  if (problems.length > 0) throw refuseProblems("RULES_INVALID", problems);
  return { checks, on_stop: declared.on_stop, ...wrappers && { wrappers }, once };
}
