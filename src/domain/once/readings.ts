// What a guarded call is made of, and whether two calls are the same one. Nothing here knows a program's options, so a
// word that follows one may be its value or an argument, and two calls are the same if any choice makes them so.
import { HARMLESS_VARIABLE } from "../../adapters/shell/wrapping_programs.ts";
import type { Reading, Word } from "../../config/rules.ts";
import { canonicalJson, isObject } from "../../platform/json.ts";

const MAX_WORDS = 200;

const OPTION = /^(--?[a-z0-9][^\s=]*)(?:=(.*))?$/is;
const ONLY_OUTPUT = /^--?(log-?level|colou?r|verbosity|reporter|progress)$/;
const CREDENTIAL =
  /(token|secret|passw(or)?d|passphrase|credentials?|authorization|(api|access|private|secret)_?key(_id)?)(_|$)|(^|_)(t?otp|mfa|2fa|one_time)(_|$)/;
/** In a command these are credentials too. Among a tool's arguments they more often name what it acts on. */
const MAY_BE_CREDENTIAL = /(^|_)(key|pass|pwd|auth|pin|pat|code)(_|$)/;
const TOKEN = /^(gh[pousr]_|github_pat_|glpat-|npm_|pypi-|sk-|xox\w-|AKIA)[\w-]{12,}$/;

function isCredential(name: string, ...patterns: RegExp[]): true | undefined {
  const plain = name.replace(/(?<=[a-z])(?=[A-Z])|\W+/g, "_").toLowerCase();
  return (!/^_*(no|skip)_/.test(plain) && patterns.some((pattern) => pattern.test(plain))) || undefined;
}

/** A credential may also stand inside a value: in an address, a header or a `NAME=value`. */
function withoutCredential(text: string): string {
  const name = /^([\w.-]{1,100})(=|: )/.exec(text)?.[1];
  if (name && isCredential(name, CREDENTIAL)) return name;
  return TOKEN.test(text) ? "token" : text.replace(/^(\w{1,20}:\/\/[^:@/]{0,200}):[^@/]{1,500}@/, "$1@");
}

/** `pathOf` gives the one way of writing the path that a word may be. */
export function wordsOfCommand(
  args: string[],
  variables: Record<string, string | undefined>,
  pathOf: (word: string) => string | undefined,
): Word[] {
  const valuesOf = (text: string | undefined): string[] =>
    text === undefined || /^\$(\w+|\{\w+\})$/.test(text) && !pathOf(text)
      ? []
      : [...new Set([withoutCredential(text), withoutCredential(pathOf(text) ?? text)])];
  const named = (name: string, values?: string[]): Word => ({
    name,
    values,
    secret: isCredential(name, CREDENTIAL, MAY_BE_CREDENTIAL) ?? (ONLY_OUTPUT.test(name) || undefined),
  });
  const bounded = args.length > MAX_WORDS ? [...args.slice(0, MAX_WORDS), args.slice(MAX_WORDS).join(" ")] : args;
  const given = bounded.filter((word) => word !== "--").map((word) => {
    const [, name, value] = OPTION.exec(word) ?? [];
    return name ? named(name, value === undefined ? undefined : valuesOf(value)) : { values: valuesOf(word) };
  });
  // One that only carried some of the arguments here says nothing more than they do.
  const isAmongArgs = (value = ""): boolean =>
    /^-| /.test(value) && args.join(" ").includes(value.replace(/["']/g, "").trim().replace(/ +/g, " "));
  const telling = Object.entries(variables)
    .filter(([name, value]) => !HARMLESS_VARIABLE.test(name) && name !== "PATH" && !isAmongArgs(value));
  return [...telling.slice(-MAX_WORDS).map(([name, value]) => named(`$${name}`, valuesOf(value))), ...given];
}

export function wordsOfToolCall(input: unknown): Word[] {
  const entries = Object.entries(isObject(input) ? input : { "": input ?? null });
  if (entries.length > MAX_WORDS) return [{ values: [canonicalJson(input)] }];
  return entries.map(([name, value]) => (
    { name, values: [canonicalJson(value)], secret: isCredential(name, CREDENTIAL) }
  ));
}

export function withDigests(reading: Reading, digest: (text: string) => string): Reading {
  const words = reading.words.map(({ name, values, secret }) => (
    { name: name === undefined ? undefined : digest(name), values: values?.map(digest), secret }
  ));
  return { ...reading, words };
}

const mayBeEqual = (a: string[], b: string[]): boolean =>
  a.length === 0 || b.length === 0 || a.some((value) => b.includes(value));

const bareOptionAt = (words: Word[], place: number): string | undefined =>
  words[place]?.values ? undefined : words[place]?.name;

/** For each option, every value that it may have been given. */
function valuesByOption({ words }: Reading): Map<string, string[][]> {
  const found = new Map<string, string[][]>();
  for (const [place, { name, values, secret }] of words.entries()) {
    const option = name ?? bareOptionAt(words, place - 1);
    const isSecret = name === undefined ? words[place - 1]?.secret : secret;
    if (option !== undefined && values && !isSecret) found.set(option, [...found.get(option) ?? [], values]);
  }
  return found;
}

/** The options to which both give values, each one that the other does not. */
function optionsAtOdds(a: Reading, b: Reading): Set<string> {
  const [ofA, ofB] = [valuesByOption(a), valuesByOption(b)];
  const hasOwn = (own: string[][], others: string[][]): boolean =>
    own.some((values) => !others.some((other) => mayBeEqual(values, other)));
  return new Set(
    ofA.keys().filter((name) => {
      const [own = [], others] = [ofA.get(name), ofB.get(name)];
      return others && hasOwn(own, others) && hasOwn(others, own);
    }),
  );
}

interface Argument {
  values: string[];
  /** It may be an option's value, or nothing at all. */
  isOptional: boolean;
}

function argumentsOf({ words }: Reading, atOdds: Set<string>): Argument[] {
  return words.flatMap(({ name, values }, place) => {
    if (name !== undefined || !values) return [];
    const option = bareOptionAt(words, place - 1);
    return { values, isOptional: values.length === 0 || (option !== undefined && !atOdds.has(option)) };
  });
}

/** Whether leaving out some optional ones makes the two lists equal. */
function canAlign(a: Argument[], b: Argument[]): boolean {
  let reached = [true];
  for (const [place, { isOptional }] of b.entries()) reached.push(isOptional && reached[place] === true);
  for (const one of a) {
    const next = [one.isOptional && reached[0] === true];
    for (const [place, other] of b.entries()) {
      next.push(Boolean(
        (reached[place] && mayBeEqual(one.values, other.values)) || (reached[place + 1] && one.isOptional) ||
          (next[place] && other.isOptional),
      ));
    }
    reached = next;
  }
  return reached.at(-1) === true;
}

/** `isPerFolder` is the rule's word that each folder counts apart. */
export function isSameReading(a: Reading, b: Reading, isPerFolder: boolean): boolean {
  const isElsewhere = a.folder !== undefined && b.folder !== undefined && a.folder !== b.folder;
  if (a.repository !== b.repository) return false;
  if (isElsewhere && (isPerFolder || (a.per_folder && b.per_folder))) return false;
  const atOdds = optionsAtOdds(a, b);
  // Options at odds can be the same only as switches, which one that both join to a value is not.
  const isJoined = ({ words }: Reading, name: string): boolean => words.some((one) => one.name === name && one.values);
  if (atOdds.values().some((name) => isJoined(a, name) && isJoined(b, name))) return false;
  return canAlign(argumentsOf(a, atOdds), argumentsOf(b, atOdds));
}

/** For a tool, calls that have arguments and none in common are different things to ask of it. */
export function haveNoNameInCommon(a: Reading, b: Reading): boolean {
  return a.words.length > 0 && b.words.length > 0 &&
    !a.words.some(({ name }) => b.words.some((other) => other.name === name));
}

/** How a call differs from a like one. `plain` is `now` before its digests, so its options can be named. */
export function differencesOf(earlier: Reading, now: Reading, plain: Reading): string[] {
  const has = ({ words }: Reading, name: string | undefined): boolean => words.some((one) => one.name === name);
  const added = now.words.flatMap(({ name }, place) =>
    name && !has(earlier, name) ? plain.words[place]?.name ?? [] : []
  );
  const lacked = earlier.words.filter(({ name }) => name && !has(now, name)).length;
  const valuesIn = ({ words }: Reading): string => words.flatMap(({ values }) => values?.at(-1) ?? []).sort().join();
  const folder = earlier.folder === undefined ? "a folder that is not known" : JSON.stringify(earlier.folder || ".");
  return [
    added.length > 0 &&
    `only this call has ${added.slice(0, 5).map((name) => JSON.stringify(name.slice(0, 40))).join(", ")}`,
    lacked > 0 &&
    `that one had ${lacked === 1 ? "an option or a variable" : `${lacked} options or variables`} that this lacks`,
    added.length + lacked === 0 && valuesIn(earlier) !== valuesIn(now) &&
    "a value is written otherwise, or is a credential or a variable",
    earlier.folder !== now.folder && `that one ran in ${folder}`,
  ].filter((text) => text !== false);
}
