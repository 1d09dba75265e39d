/** Variables that repeat one another grow exponentially, so a value may not grow past this. */
export const MAX_EXPANDED_LENGTH = 2048;

/** Replaces each match of a global pattern. A match with no value stays as written, and so does all of a long result. */
export function substitute(
  text: string,
  pattern: RegExp,
  valueOf: (match: RegExpExecArray) => string | undefined,
): string {
  let result = "";
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    result += text.slice(end, match.index) + (valueOf(match) ?? match[0]);
    end = match.index + match[0].length;
    if (result.length > MAX_EXPANDED_LENGTH) return text;
  }
  return result + text.slice(end);
}

/** `$A`, `${A}`, or `${A:-word}` and its kin. The word may hold variables in braces, two levels deep. */
const SHELL_VARIABLE = /\$(\w+)|\$\{(\w+)(?:(:?)([-+?])((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\}){0,500}))?\}/g;

/** Expands variables as Dockerfiles and Compose do. */
export function expandShellVariables(text: string, variables: ReadonlyMap<string, string> = new Map()): string {
  return substitute(text, SHELL_VARIABLE, ([, bare, braced, colon, operator, word = ""]) => {
    const value = variables.get(bare ?? braced ?? "");
    const isSet = colon ? Boolean(value) : value !== undefined;
    if (operator === "-") return isSet ? value : expandShellVariables(word, variables);
    if (operator === "+") return isSet ? expandShellVariables(word, variables) : "";
    return value;
  });
}
