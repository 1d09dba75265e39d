// What a runner's settings say about which tests run and whether failures count. All else in those files is ignored.
import type { SettingsKind } from "./names.ts";
import { shortDigest, Tokens } from "./tokens.ts";

export interface Settings {
  /** Digests of what leaves tests out or forgives failures. One more weakens. */
  limits: number[];
  /** By the digest of its key, each list that chooses tests. One item fewer weakens, as does a new list. */
  choices: Record<string, number[]>;
}

const MAX_VALUE_CHARS = 4000;
const MAX_ENTRIES = 200;

/** Options that choose among the tests, or forgive failures. Each of the first kind takes a value. */
export const FILTER_OPTION = new RegExp(
  "^(-[kmtg]|--?(run|skip|grep|fgrep|grep-invert|filter|ignore|ignore-glob|deselect|exclude|exclude-pattern|pattern|" +
    "tag|example|tests?|shard|project|package|testNamePattern|testPathPatterns?|testPathIgnorePatterns|" +
    "test-name-pattern|test-skip-pattern|retries|retry|reruns)|-Dtest|-Dgroups|-DexcludedGroups)$",
);
export const LENIENT_OPTION = new RegExp(
  "^(--?(short|lib|bins|doc|no-run|lf|last-failed|co|collect-only|onlyChanged|changed|only-failures|test-only|invert|" +
    "passWithNoTests|pass-with-no-tests|dry-run|if-present|exit-zero|no-check|updateSnapshot|update-snapshots|u|" +
    "failure-exit-code)|-DskipTests|-DskipITs|-Dmaven\\.test\\.(skip|failure\\.ignore))$",
);

const JS_KEYS = {
  limits: "testPathIgnorePatterns modulePathIgnorePatterns exclude ignore testIgnore excludeSpecPattern grep fgrep " +
    "grepInvert invert testNamePattern passWithNoTests dangerouslyIgnoreUnhandledErrors retry retries",
  choices: "testMatch testRegex roots include spec specPattern testDir files projects",
};

/** `options` hold a command line's options. */
const KEYS: Record<SettingsKind, { limits?: string; choices?: string; options?: string }> = {
  js: JS_KEYS,
  vite: JS_KEYS,
  manifest: JS_KEYS,
  pytest: {
    limits: "norecursedirs",
    choices: "testpaths python_files python_classes python_functions",
    options: "addopts",
  },
  conftest: { limits: "collect_ignore collect_ignore_glob" },
  cargo: { limits: "test doctest autotests harness default-filter retries", choices: "default-members" },
  maven: {
    limits: "skip skipTests skipITs maven.test.skip testFailureIgnore maven.test.failure.ignore exclude " +
      "excludedGroups rerunFailingTestsCount",
    choices: "include groups test",
  },
  gradle: {
    limits: "exclude excludeTags excludeTestsMatching excludeCategories ignoreFailures enabled isEnabled onlyIf",
    choices: "include includeTags includeTestsMatching includeCategories",
  },
  dotnet: { limits: "TestCaseFilter VSTestTestCaseFilter IsTestProject" },
  ruby: { limits: "filter_run_excluding exclude_pattern failure_exit_code", choices: "pattern test_files" },
  options: {},
};

/** For these `false` switches tests off. For every other key it is the harmless value. */
const OFF_WHEN_FALSE = /^(test|doctest|autotests|harness|enabled|isEnabled|IsTestProject)$/;
const HOOK = /^pytest_(ignore_collect|collection_modifyitems|runtest_makereport|sessionfinish)$/;
const HOOK_ACTION = /^(remove|pop|clear|del|pytest_deselected|True|outcome|exitstatus)$/;

const wordsIn = (text: string): string[] => text.split(/[\s,;'"`[\]()]+/).filter(Boolean);

function closingOf(text: string, opener: number, limit: number): number {
  let depth = 0;
  const end = Math.min(text.length, opener + limit);
  for (let at = opener; at < end; at++) {
    if ("[({".includes(text[at]!)) depth++;
    else if ("])}".includes(text[at]!) && --depth === 0) return at + 1;
  }
  return end;
}

/** The text as the blocks that a pattern opens, and all that lies between them. */
function blocksOf(text: string, opening: RegExp): { inside: string; outside: string } {
  let [inside, outside, at] = ["", "", 0];
  for (const { index, 0: head } of text.matchAll(opening)) {
    if (index < at) continue;
    outside += text.slice(at, index);
    at = closingOf(text, index + head.length - 1, Infinity);
    inside += `${text.slice(index + head.length, at)}\n`;
  }
  return { inside, outside: outside + text.slice(at) };
}

/** The part of the file that speaks of tests. */
function aboutTests(source: string, kind: SettingsKind): string {
  const text = source.split("\n").filter((line) => !/^(#|\/\/|;)/.test(line.trimStart())).join("\n");
  const ofRunner = (part: string) =>
    blocksOf(part, /\b(coverage|deps|optimizeDeps|typecheck|benchmark)["']? ?: ?\{/g).outside;
  const sections = (wanted: RegExp) => text.split(/^(?=\[)/m).filter((section) => wanted.test(section)).join("");
  switch (kind) {
    case "js":
      return ofRunner(text);
    case "vite":
      return ofRunner(blocksOf(text, /\btest["']? ?: ?\{/g).inside);
    case "manifest":
      return blocksOf(text, /"(jest|mocha|ava)" ?: ?\{/g).inside;
    case "pytest":
      return sections(/^\[(tool[.:])?pytest/);
    case "cargo":
      return sections(/^\[+(package|lib|test|workspace|profile\.\w+)\]/);
    case "maven":
      return text.split(/<\/?plugin>/).filter((part, place) =>
        place % 2 === 1 && /maven-(surefire|failsafe)/.test(part)
      ).join("") + (text.match(/<(skipTests|skipITs|maven\.test\.[\w.]{1,20})>\w{1,9}</g) ?? []).join("");
    case "gradle":
      return blocksOf(text, /\b(test|Test)\b[^\n{]{0,40}\{/g).inside +
        (text.match(/\btest\.\w+ ?=.*/g) ?? []).join("\n");
    default:
      return text;
  }
}

function valueAt(text: string, at: number): string {
  const rest = text.slice(at, at + MAX_VALUE_CHARS);
  if (rest.startsWith(">")) return rest.slice(1).split("<", 1)[0]!;
  const value = rest.replace(/^["']?[ \t]*(\+?=|:|\.append|\.extend)?[ \t]*/, "");
  if (/^[[({]/.test(value)) return value.slice(0, closingOf(value, 0, MAX_VALUE_CHARS));
  // A value of an INI or YAML file goes on over indented lines, up to the next key.
  const [first = "", ...more] = value.split("\n");
  const end = more.findIndex((line) => !/^[ \t]/.test(line) || /^\s*([}\]]|[\w."']+ ?[:=({]|end\b)/.test(line));
  return [first.split(/, ["']?\w+["']?:| ?\}/, 1)[0], ...more.slice(0, end < 0 ? undefined : end)].join(" ");
}

function entriesOf(text: string, keys = ""): [key: string, value: string][] {
  if (!keys) return [];
  const pattern = new RegExp(
    `(?<![\\w/*-])(${keys.replaceAll(" ", "|")})(?=["']? ?(\\+?=|[:>({])| ["':]|\\.(app|ext)end)`,
    "g",
  );
  return text.matchAll(pattern).take(MAX_ENTRIES).map(({ 1: key = "", index }): [string, string] => [
    key,
    valueAt(text, index + key.length),
  ]).toArray();
}

/** Each option among these words that narrows a run or forgives its failures, with its value. */
export function limitingOptions(words: string[]): string[] {
  return words.flatMap((word, place) => {
    const [name = "", value] = word.split(/=(.*)/s, 2);
    if (LENIENT_OPTION.test(name)) return value === "false" ? [] : [name];
    return FILTER_OPTION.test(name) ? [`${name} ${value ?? words[place + 1]}`] : [];
  });
}

/** What pytest's hooks do that can drop a test or change its result. */
function hookLimits(text: string): string[] {
  const t = new Tokens(text, "python");
  const limits: string[] = [];
  for (let place = 0; place < t.length; place++) {
    if (t.at(place) !== "def" || !HOOK.test(t.at(place + 1))) continue;
    for (const end = t.indentedEnd(place), hook = t.at(place + 1); place < end - 1; place++) {
      const setsItems = t.at(place) === "items" && t.at(place + 1) === "[" && t.at(place + 2) === ":";
      const acts = HOOK_ACTION.test(t.at(place)) &&
        (!/^(outcome|exitstatus)$/.test(t.at(place)) || t.at(place - 1) === ".");
      const decides = hook === "pytest_ignore_collect" && t.startsLine(place);
      if (setsItems || acts || decides) limits.push(`${hook} ${t.digest(t.statementStart(place), t.seek(place))}`);
    }
  }
  return limits;
}

export function settingsOf(source: string, kind: SettingsKind): Settings {
  const text = aboutTests(source.replaceAll("\r\n", "\n"), kind);
  const keys = KEYS[kind];
  const options = kind === "options" ? [text] : entriesOf(text, keys.options).map(([, value]) => value);
  const limits = [
    ...entriesOf(text, keys.limits).flatMap(([key, value]) =>
      (key === "onlyIf" ? [value.replace(/\s/g, "")] : wordsIn(value)).filter((word) =>
        OFF_WHEN_FALSE.test(key)
          ? word === "false"
          : !/^(false|0|-|\.\.\..*)$|node_modules|\b(dist|build|\.git)\b/.test(word)
      ).map((word) => `${key} ${word}`)
    ),
    ...options.flatMap((line) => {
      // A quoted expression, as after `-m`, is one value.
      const words = line.replace(/^(["'])(.*)\1\s*$/s, "$2").match(/"[^"]*"|'[^']*'|[^\s,[\]]+/g) ?? [];
      return limitingOptions(words.map((word) => word.replace(/["'\\]/g, "")));
    }),
    ...kind === "conftest" ? hookLimits(text) : [],
  ];
  const choices: Settings["choices"] = {};
  for (const [key, value] of entriesOf(text, keys.choices)) {
    (choices[shortDigest(key)] ??= []).push(...wordsIn(value).map(shortDigest));
  }
  return { limits: [...new Set(limits.map(shortDigest))], choices };
}

/** How many settings leave out more than before. A list in a new file replaces no choice that we know of. */
export function narrowedSettings(before: Settings[], after: Settings, own: Settings | undefined): number {
  const known = new Set(before.flatMap(({ limits }) => limits));
  const narrowed = Object.entries(after.choices).filter(([key, items]) => {
    const kept = new Set(items);
    return own && (own.choices[key]?.some((item) => !kept.has(item)) ?? true);
  });
  return after.limits.filter((limit) => !known.has(limit)).length + narrowed.length;
}
