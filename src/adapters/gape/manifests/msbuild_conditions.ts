import { allHold, anyHolds, not, type Verdict } from "./verdict.ts";

const MAX_CONDITION_LENGTH = 4096;
const MAX_NESTING = 32;

/** A property, item list or metadata, which may hold quotes and two more levels of brackets. */
const REFERENCE = String.raw`[$@%]\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`;
const TOKEN = new RegExp(String.raw`'(?:${REFERENCE}|(?![$@%]\()[^'])*'|${REFERENCE}|[=!<>]=|[\w.+-]+|\S`, "g");
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="];

/** What a condition can ask of the project. Undefined is an answer that only a build has. */
export interface ConditionScope {
  valueOf(text: string): string | undefined;
  exists(path: string): Verdict;
}

function booleanOf(text: string | undefined): Verdict {
  if (/^(?:true|on|yes|!false|!off|!no)$/i.test(text ?? "")) return true;
  return /^(?:false|off|no|!true|!on|!yes)$/i.test(text ?? "") ? false : undefined;
}

/** MSBuild compares as numbers if it can, then as truth values, and then as text in any case of letters. */
function compare(left: string, operator: string, right: string): Verdict {
  const areNumbers = [left, right].every((side) => /^[+-]?\d+(?:\.\d+)?$/.test(side));
  const difference = Number(left) - Number(right);
  if (operator === "==" || operator === "!=") {
    const [a, b] = [left, right].map((side) => booleanOf(side) ?? side.toLowerCase());
    return (areNumbers ? difference === 0 : a === b) === (operator === "==");
  }
  if (!areNumbers) return undefined;
  return difference === 0 ? operator.endsWith("=") : difference < 0 === operator.startsWith("<");
}

/** Undefined for what only a build can decide, and for a condition that is not well formed. */
export function decideCondition(condition: string, scope: ConditionScope): Verdict {
  if (!condition.trim()) return true;
  if (condition.length > MAX_CONDITION_LENGTH) return undefined;
  const tokens = (condition.match(TOKEN) ?? []).reverse();
  let isWellFormed = true;
  const take = (word: string): boolean => tokens.at(-1)?.toLowerCase() === word && tokens.pop() !== undefined;
  const closed = <Value>(value: Value): Value => {
    if (!take(")")) isWellFormed = false;
    return value;
  };
  const operand = (): string | undefined => {
    const token = tokens.pop() ?? "";
    if (/^(?:\w|..)/s.test(token)) return scope.valueOf(token.replace(/^'(.*)'$/s, "$1"));
    isWellFormed = false;
  };
  const factor = (depth: number): Verdict => {
    if (depth > MAX_NESTING) return isWellFormed = false;
    if (take("!")) return not(factor(depth + 1));
    if (take("(")) return closed(alternatives(depth + 1));
    if (take("exists") && take("(")) {
      const path = closed(operand());
      return path === undefined ? undefined : path.trim() !== "" && scope.exists(path.trim());
    }
    if (take("hastrailingslash") && take("(")) {
      const path = closed(operand());
      return path === undefined ? undefined : /[\\/]$/.test(path);
    }
    const left = operand();
    const operator = COMPARISONS.find(take);
    if (!operator) return booleanOf(left);
    const right = operand();
    return left === undefined || right === undefined ? undefined : compare(left, operator, right);
  };
  const joinedBy = (word: string, next: () => Verdict): Verdict[] => {
    const verdicts = [next()];
    while (take(word)) verdicts.push(next());
    return verdicts;
  };
  const alternatives = (depth: number): Verdict =>
    anyHolds(joinedBy("or", () => allHold(joinedBy("and", () => factor(depth)))));
  const verdict = alternatives(0);
  return isWellFormed && tokens.length === 0 ? verdict : undefined;
}
