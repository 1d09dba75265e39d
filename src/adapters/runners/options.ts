// Reads a test runner's command line into what decides its result: options, filters and paths. An option that changes
// only the output, the speed or where a failing run stops is left out. One that is not listed here is taken to matter.
import { fileNameOf } from "../shell/command.ts";

interface Runner {
  /** Matches the program's name and the words after it, joined by spaces. What it matches is no argument. */
  starts: RegExp;
  /** Options whose value is the next word. The others are matched with their value after `=`. */
  valued?: RegExp;
  /** Matches what goes before and after the space in a short option that is joined to its value, or to other options. */
  joined?: RegExp;
  harmless: RegExp;
  /** Options that choose among the tests. */
  narrowing?: RegExp;
  /** Options or goals that do more, and still all that the command does without them. */
  widening?: RegExp;
  /** The names of its test files. Absent where its other words are not paths. */
  files?: RegExp;
}

const JS_TESTS =
  /[._-](test|spec)\.[cm]?[jt]sx?$|(^|\/)(__tests__|test)\/.*\.[cm]?[jt]sx?$|(^|\/)test(-[^/]*)?\.[cm]?[jt]s$/;

/** Any program's, if it has them at all. `-v` is left out, because many print their version for it and exit 0. */
const HARMLESS = /^(-q|--(quiet|silent|verbose|(no-)?colou?rs?)(=\w+)?)$/;

const JEST: Runner = {
  starts: /^(jest|(react-scripts|craco) test)/,
  valued: /^(-[tw]|--(testNamePattern|testPathPatterns?|maxWorkers|reporters|selectProjects|config|shard))$/,
  harmless:
    /^(-[ib]|-w=.*|--(ci|bail|runInBand|forceExit|detectOpenHandles|no-cache|noStackTrace|json)(=\w+)?|--(no-watch(All)?|watch(All)?=false|(maxWorkers|reporters)=.*))$/,
  narrowing: /^(-t|-o|--(testNamePattern|testPathPatterns?|selectProjects|shard|onlyChanged|findRelatedTests))(=|$)/,
  files: JS_TESTS,
};

const VITEST: Runner = {
  starts: /^vitest(?! (list|bench|related|init)( |$))( run)?/,
  valued: /^(-[tc]|--(testNamePattern|reporter|project|dir|bail|config|maxWorkers|shard|exclude))$/,
  harmless: /^--(run|no-watch|watch=false|no-file-parallelism|hideSkippedTests|(reporter|bail|maxWorkers)=.*)$/,
  narrowing: /^(-t|--(testNamePattern|project|dir|shard|changed|exclude))(=|$)/,
  files: JS_TESTS,
};

const MOCHA: Runner = {
  starts: /^_?mocha/,
  valued: /^(-[Rgfrt]|--(reporter|grep|fgrep|require|timeout|config))$/,
  harmless: /^(-[bcC]|--(bail|exit|full-trace)|(-R|--reporter)=.*)$/,
  narrowing: /^(-[gf]|--f?grep)=/,
};

const RUNNERS: Record<string, Runner> = {
  jest: JEST,
  vitest: VITEST,
  mocha: { ...MOCHA, files: JS_TESTS },
  pytest: {
    starts: /^py\.?test(-3)?/,
    valued:
      /^(-[kmnpcorW]|--(tb|maxfail|durations|color|capture|dist|cov|deselect|ignore|cov-report|junit-?xml|log-cli-level|timeout))$/,
    joined: /^(-[qvxsl]+(?=[km]$)|-[km](?=[^=]))(.+)/,
    harmless:
      /^(-[qvxsl]+|-r=?[a-zA-Z]+|-n=?\w+|-p=no:cacheprovider|--(exitfirst|no-header|no-summary|disable-warnings|showlocals|ff|failed-first)|--(tb|maxfail|durations|capture|dist|cov-report|junit-?xml|log-cli-level)=.*)$/,
    narrowing: /^(-[km]|--(lf|last-failed|deselect|ignore))(=|$)/,
    files: /(^|\/)(test_[^/]*|[^/]*_test)\.py$/,
  },
  unittest: {
    starts: /^unittest( discover)?/,
    valued: /^-[kspt]$/,
    harmless: /^(-[vqfb]+|--(failfast|buffer))$/,
    narrowing: /^-[kp]=/,
  },
  django: {
    starts: /^manage\.py test/,
    valued: /^-[vk]$/,
    harmless: /^(-v=\d|--(failfast|noinput|parallel))$/,
    narrowing: /^-k=/,
  },
  go: {
    starts: /^(go test|gotestsum)/,
    valued: /^--?(run|skip|count|timeout|tags|p|parallel|coverprofile|covermode|format)$/,
    harmless: /^--?(v|json|failfast|cover|count=[1-9]\d*|(timeout|p|parallel|coverprofile|covermode|format)=.*)$/,
    narrowing: /^--?(run=|skip=|short$)/,
    widening: /^-race$/,
    files: /_test\.go$/,
  },
  cargo: {
    starts: /^cargo (\+\S+ )?(-q |--(quiet|locked|offline) )*(test|t|nextest run)/,
    valued:
      /^(-[pjFE]|--(package|test|bin|features|skip|test-threads|color|jobs|exclude|manifest-path|message-format))$/,
    joined: /^(-[pj](?=[^=]))(.+)/,
    harmless:
      /^(-v+|--(locked|frozen|offline|no-fail-fast|no-?capture|show-output)|(-j|--(jobs|test-threads|message-format))=.*)$/,
    narrowing: /^(-[pE]|--(package|test|tests|bin|bins|lib|doc|skip|exact|exclude))(=|$)/,
    widening: /^--workspace$/,
  },
  node: {
    starts: /^(node|tsx)(?= (.* )?--test( |$))/,
    valued: /^(-r|--(import|require|test-reporter|test-name-pattern))$/,
    harmless: /^--(no-warnings|enable-source-maps|experimental-test-coverage|test-(reporter|concurrency)=.*)$/,
    narrowing: /^--test-(name-pattern=|skip-pattern=|only$)/,
    files: JS_TESTS,
  },
  deno: {
    starts: /^deno test/,
    valued: /^--(filter|reporter|config)$/,
    harmless: /^--(fail-fast|parallel|coverage|reporter)(=.*)?$/,
    narrowing: /^--(filter|ignore)=/,
    files: JS_TESTS,
  },
  bun: {
    starts: /^bun test/,
    valued: /^(-t|--(test-name-pattern|timeout|reporter))$/,
    harmless: /^--(bail|coverage|dots|only-failures|reporter)(=.*)?$/,
    narrowing: /^(-t|--test-name-pattern)=/,
    files: JS_TESTS,
  },
  playwright: {
    starts: /^playwright test/,
    valued: /^(-[gjc]|--(grep|project|reporter|workers|config|shard))$/,
    harmless: /^(-x|(-j|--(reporter|workers|max-failures))=.*)$/,
    narrowing: /^(-g|--(grep|project|shard|last-failed))(=|$)/,
    files: JS_TESTS,
  },
  rspec: {
    starts: /^rspec/,
    valued: /^(-[fet]|--(format|example|tag))$/,
    harmless: /^(-f=?\w+|-b|--(fail-fast|backtrace|format)(=.*)?)$/,
    narrowing: /^(-[et]|--(example|tag|only-failures))(=|$)/,
    files: /_spec\.rb$/,
  },
  phpunit: {
    starts: /^(phpunit|pest)/,
    valued: /^(-c|--(filter|testsuite|group))$/,
    harmless: /^--(testdox|stop-on-\w+|no-coverage|no-progress)$/,
    narrowing: /^--(filter|testsuite|group)=/,
    files: /Test\.php$/,
  },
  mix: {
    starts: /^mix test/,
    valued: /^--(only|exclude|max-failures)$/,
    harmless: /^--(trace|cover|max-failures=.*)$/,
    narrowing: /^--(only|exclude|failed|stale)(=|$)/,
    files: /_test\.exs$/,
  },
  maven: {
    starts: /^mvnw?/,
    valued: /^(-pl|-T|-P|-f|--projects)$/,
    harmless: /^(clean|-[Boe]|-ntp|-fae|-am|-T=?\w+|--(batch-mode|offline|no-transfer-progress|fail-at-end))$/,
    narrowing: /^(-Dtest|-pl|--projects)=/,
    widening: /^(package|verify|install)$/,
  },
  gradle: {
    starts: /^gradlew?(\.bat)?/,
    valued: /^(-x|--(tests|console))$/,
    harmless:
      /^(clean(Test)?|-[is]|--(info|stacktrace|no-daemon|offline|continue|rerun(-tasks)?|parallel|fail-fast|console=.*))$/,
    narrowing: /^--tests=/,
    widening: /^(check|build)$/,
  },
  dotnet: {
    starts: /^dotnet test/,
    valued: /^(-[vlc]|--(verbosity|logger|filter|configuration))$/,
    harmless: /^(--(no-?logo|no-restore)|(-[vl]|--(verbosity|logger))[=:].*)$/,
    narrowing: /^--filter=/,
  },
  ctest: {
    starts: /^ctest/,
    valued: /^(-[REjL]|--test-dir)$/,
    harmless: /^(-V+|-j=?\d+|--output-on-failure)$/,
    narrowing: /^-[REL]=/,
  },
};

/** The arguments of a script that cannot be read, which mostly go to one of these. */
const ANY_OF_JAVASCRIPT: Runner = {
  starts: /^/,
  valued: new RegExp([JEST, VITEST, MOCHA].map(({ valued }) => valued?.source).join("|")),
  harmless: new RegExp([JEST, VITEST, MOCHA].map(({ harmless }) => harmless.source).join("|")),
  narrowing: new RegExp([JEST, VITEST, MOCHA].map(({ narrowing }) => narrowing?.source).join("|")),
  files: JS_TESTS,
};

export interface Arguments {
  /** Those that matter, sorted, each with its value. */
  options: string[];
  narrowing: string[];
  widening: string[];
  /** Those that turn the measuring of coverage on or off, which matters only where some amount is required. */
  coverage: string[];
  /** Its other words, in their order: paths, names of tests, or goals. */
  operands: string[];
  /** If its operands are paths: the names of its test files. */
  files?: RegExp;
}

export const NO_COVERAGE = "--no-coverage";

/** `-xk` is `-x -k`, and `-j4` is `-j 4`. */
function takenApart(word: string, joined: RegExp | undefined): string[] {
  const [, first, rest = ""] = joined?.exec(word) ?? [];
  return first ? [first, /^-[qvxsl]/.test(first) ? `-${rest}` : rest] : [word];
}

function argumentsOf(
  { valued, joined, harmless, narrowing, widening, files }: Omit<Runner, "starts">,
  typed: string[],
): Arguments {
  const read: Arguments = { options: [], narrowing: [], widening: [], coverage: [], operands: [], files };
  const words = typed.flatMap((word) => takenApart(word, joined));
  for (let place = 0; place < words.length; place++) {
    const given = words[place] as string;
    const next = words[place + 1];
    // A number after a long option is its value, be the option known or not. The value of `--cov` may be left out.
    const hasValue = valued?.test(given)
      ? given !== "--cov" || (next !== undefined && !next.startsWith("-"))
      : /^--[\w-]+$/.test(given) && /^\d+$/.test(next ?? "") && !HARMLESS.test(given) &&
        (!harmless.test(given) || harmless.test(`${given}=${next}`));
    const word = hasValue
      ? `${given}=${words[++place] ?? ""}`
      : given === "--all" && widening?.test("--workspace")
      ? "--workspace"
      : given;
    if (word === "--" || HARMLESS.test(word) || harmless.test(word)) continue;
    if (files && /^--(no-cov(erage)?|coverage=false)$/.test(word)) read.coverage.push(NO_COVERAGE);
    else if (files && /^--(cov(=.*)?|coverage(=true)?)$/.test(word)) read.coverage.push(word.replace(/=true$/, ""));
    else if (narrowing?.test(word)) read.narrowing.push(word);
    else if (widening?.test(word)) read.widening.push(word);
    else (word.startsWith("-") ? read.options : read.operands).push(word);
  }
  read.options.sort();
  return read;
}

/** Undefined if the command is of no test runner that we know. */
export function runnerCallIn([first = "", ...rest]: string[]): Arguments & { runner: string } | undefined {
  const line = [fileNameOf(first), ...rest.slice(0, 50)].join(" ");
  for (const [runner, syntax] of Object.entries(RUNNERS)) {
    const start = syntax.starts.exec(line)?.[0];
    if (start === undefined || (line[start.length] ?? " ") !== " ") continue;
    const read = argumentsOf(syntax, rest.slice(start.split(" ").length - 1));
    // nextest runs no tests in documentation, so it is not cargo's own runner.
    if (start.includes("nextest")) read.options.push("nextest");
    read.options.push(...start.split(" ").filter((word) => word.startsWith("+")));
    if (read.options.includes("--doctest-modules")) read.files = /\.py$/;
    return { runner, ...read };
  }
  return undefined;
}

export function argumentsOfScript(words: string[]): Arguments {
  return argumentsOf(ANY_OF_JAVASCRIPT, words);
}

export function argumentsOfProgram(words: string[]): Arguments {
  return argumentsOf({ harmless: HARMLESS }, words);
}
