import assert from "node:assert/strict";

export function heading(text: string): void {
  console.log(`%c${text}`, "font-weight: bold");
}

export function say(what: string, result: string): void {
  console.log(`  ${what.padEnd(68)} %c${result}`, "color: cyan");
}

/** Prints what the program answered, and stops the demo if the story is not true. */
export function show(what: string, actual: string | undefined, expected: string): void {
  assert.equal(actual, expected, what);
  say(what, expected);
}
