// Turns the parser's words and redirections into ours.
import type { Assignment, CommandArgument, Redirection, WordPart } from "unbash";
import type { ShellAssignment, ShellWord } from "./command.ts";

const NOT_FILES = /^\/dev\/(null|stdout|stderr|tty|fd\/[12])$/;

function isLiteral(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isLiteral);
  return part.type === "Literal" || part.type === "SingleQuoted" || part.type === "AnsiCQuoted";
}

function isPathPattern(part: WordPart, index: number): boolean {
  // Braces at the start of a word could spell an option.
  if (part.type === "BraceExpansion") return index > 0 && !/[$`]/.test(part.text);
  return part.type === "Glob" ? (part.parts ?? []).every(isLiteral) : isLiteral(part);
}

export function wordOf(word: CommandArgument): ShellWord {
  if (word.type === "Assignment") {
    const { name, value } = assignmentOf(word, false);
    return {
      text: value === undefined ? word.text : `${name}=${value}`,
      literal: value !== undefined,
      pathPattern: false,
    };
  }
  const parts = word.parts ?? [];
  const literal = parts.every(isLiteral) && !/^(\w+=)?~/.test(word.text);
  return { text: word.value, literal, pathPattern: !literal && parts.every(isPathPattern) };
}

export function assignmentOf({ name, value, append, index }: Assignment, exported: boolean): ShellAssignment {
  const word = value.type === "Word" && !append && !index ? wordOf(value) : undefined;
  return { name, value: word?.literal ? word.text : undefined, exported };
}

/** Reads a word such as `CI=1`, as `env` and `export` take it. */
export function assignmentIn(word: ShellWord, exported: boolean): ShellAssignment | undefined {
  const [, name, value] = /^([A-Za-z_]\w*)\+?=(.*)$/s.exec(word.text) ?? [];
  return name === undefined ? undefined : { name, value: word.literal ? value : undefined, exported };
}

export function writesFile(redirection: Redirection): boolean {
  if (redirection.type !== "Redirect" || !redirection.operator.includes(">")) return false;
  const target = redirection.target && wordOf(redirection.target);
  if (!target?.literal) return true;
  const copiesDescriptor = redirection.operator === ">&" && /^(\d+-?|-)$/.test(target.text);
  return !copiesDescriptor && !NOT_FILES.test(target.text);
}

/** The text that a here-document or here-string gives to standard input, if it is literal. */
export function literalInput(redirections: readonly Redirection[]): string | undefined {
  const input = redirections.findLast(({ operator }) => operator.startsWith("<"));
  if (input?.type === "HereDoc") {
    return input.delimiter?.quoted || !/[$`\\]/.test(input.body.text) ? input.body.text : undefined;
  }
  const word = input?.type === "HereString" && input.target ? wordOf(input.target) : undefined;
  return word?.literal ? word.text : undefined;
}
