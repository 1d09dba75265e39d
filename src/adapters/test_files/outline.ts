// What is kept of a test file: short digests of its tests and assertions, and the marks that switch tests off.
import { assertionAt, type Span } from "./assertions.ts";
import { GRAMMARS, type Mark, type TestPlace } from "./languages.ts";
import type { Language } from "./names.ts";
import { shortDigest, Tokens } from "./tokens.ts";

/** A test, or all of a file that lies outside its tests. */
export interface Part {
  name: number;
  /** Of all its code, whatever it and its variables are called. */
  body: number;
  /** With expected values and the cases of tables. */
  assertions: number[];
  marks: Mark[];
}

export interface Outline {
  tests: Part[];
  rest: Part;
}

const MAX_NESTING = 12;
const MAX_ATTRIBUTES = 50;
const BRANCH = /^(if|else|try|catch|finally|for|foreach|while|switch|match|when|using)$/;

/** Attributes and decorators belong to the test that follows them. */
function withAttributes(t: Tokens, place: number): number {
  let start = t.statementStart(t.at(t.parents[place] ?? -1) === "[" ? t.parents[place]! : place);
  for (let count = 0; count < MAX_ATTRIBUTES && start > 0 && t.language !== "js"; count++) {
    const earlier = t.statementStart(Math.min(start - 1, t.partner(start - 1)));
    if (!/^[@#[]$/.test(t.at(earlier)) || t.language === "ruby") break;
    start = earlier;
  }
  return start;
}

/** A digest of a test in which its own variables are numbered, so that renaming one changes nothing. */
function shapeOf(t: Tokens, start: number, { name, body, end }: TestPlace): number {
  const variables = new Map<string, number>();
  const parts = [t.digest(start, name), t.digest(name + 1, body)];
  for (let place = body; place < Math.min(end, t.length); place++) {
    const isBare = t.at(place - 1) !== "." && /^[a-z_]/.test(t.at(place));
    const isAssigned = t.at(place + 1) === "=" || (t.at(place + 1) === ":" && t.at(place + 2) === "=");
    const isStatement = t.startsLine(place) || t.startsLine(place - 1);
    if (isBare && isAssigned && isStatement && t.at(t.parents[place]!) !== "(" && !variables.has(t.at(place))) {
      variables.set(t.at(place), variables.size + 1);
    }
    parts.push((isBare && variables.get(t.at(place))) || t.digest(place, place + 1));
  }
  return shortDigest(parts.filter(Boolean).join());
}

/** Whether this ends the test itself as a pass, and not some function inside it. */
function leavesTest(t: Tokens, place: number, test: TestPlace | undefined): boolean {
  const [text, after] = [t.at(place), t.at(place + 1)];
  if (t.language === "shell") return (text === "exit" || (text === "return" && !!test)) && after === "0";
  if (!test || (text !== "return" && !(text === "next" && t.language === "ruby"))) return false;
  if (!t.startsLine(place + 1) && !/^([;}]|Ok|None|if|unless|@)$/.test(after)) return false;
  if (t.language === "python" || t.language === "ruby") {
    let indent = t.indents[t.statementStart(place)]!;
    for (let at = place - 1; at > test.body && at > place - 500; at--) {
      if (!t.startsLine(at) || t.indents[at]! >= indent) continue;
      if (!/^(if|elif|elsif|else|unless|try|except|with|for|begin|rescue)$/.test(t.at(at))) return false;
      indent = t.indents[at]!;
    }
    return true;
  }
  let block = t.parents[place]!;
  for (let depth = 0; depth < MAX_NESTING && block > test.body; depth++, block = t.parents[block]!) {
    if (t.at(block) !== "{" || !BRANCH.test(t.at(t.statementStart(block)))) return false;
  }
  return true;
}

/** In a Rust file that is not all tests, assertions before the first test module belong to the program. */
function firstTestToken(t: Tokens, isAllTests: boolean): number {
  if (isAllTests) return 0;
  const first = t.texts.findIndex((text, place) =>
    (text === "test" && t.at(place - 2) === "cfg" && /^(mod|pub)$/.test(t.at(place + 3))) ||
    GRAMMARS.rust.testAt(t, place)
  );
  return first < 0 ? t.length : first;
}

export function outlineOf(text: string, language: Language, isAllTests = true): Outline {
  const t = new Tokens(isAllTests || text.includes("test") ? text.replaceAll("\r\n", "\n") : "", language);
  const grammar = GRAMMARS[language];
  const from = firstTestToken(t, isAllTests);
  const rest: Part = { name: 0, body: t.digest(0, t.length), assertions: [], marks: [] };
  if (language === "go" && /^\/\/go:build .{0,200}\bignore\b/m.test(text)) rest.marks.push("skip");

  const tests: (TestPlace & { start: number; part: Part })[] = [];
  for (let place = from; place < t.length; place++) {
    const test = grammar.testAt(t, place);
    if (!test) continue;
    const start = Math.max(withAttributes(t, place), tests.at(-1)?.end ?? 0);
    const [name, body] = [t.digest(test.name, test.name + 1), shapeOf(t, start, test)];
    tests.push({ ...test, start, part: { name, body, assertions: [], marks: [] } });
    place = Math.max(place, test.end - 1);
  }

  let next = 0;
  let last: { span: Span; place: number; part: Part } | undefined;
  let returns: Part[] = [];
  for (let place = Math.min(from, tests[0]?.start ?? from); place < t.length; place++) {
    while (tests[next] && tests[next]!.end <= place) next++;
    if (!/^[\w[]/.test(t.at(place))) continue;
    const test = (tests[next]?.start ?? Infinity) <= place ? tests[next] : undefined;
    const part = test?.part ?? rest;
    const mark = grammar.markAt(t, place);
    if (mark) part.marks.push(mark);
    for (const row of grammar.casesAt?.(t, place) ?? []) part.assertions.push(t.digest(...row));
    // A return that follows a reported failure hides nothing.
    const followsFailure = last && t.parents[last.place] === t.parents[place] && language === "go" &&
      t.parents[place] !== test?.body;
    if (!followsFailure && leavesTest(t, place, test)) returns.push(part);
    const span = assertionAt(t, place);
    if (!span || (span[0] === last?.span[0] && language !== "go") || t.at(place - 2).toLowerCase() === "assert") {
      continue;
    }
    // An assertion that holds others, in a callback or a chain, must not seem altered when one more is added.
    if (last && last.span[0] < span[0] && span[0] < last.span[1]) {
      const end = t.parents[last.place] === t.parents[place] ? place - 1 : last.place + 1;
      last.part.assertions.splice(-1, 1, t.digest(last.span[0], end));
    }
    part.assertions.push(t.digest(...span));
    last = { span, place, part };
    for (const left of returns) if (left === part) part.marks.push("return");
    returns = [];
  }
  return { tests: tests.map(({ part }) => part), rest };
}
