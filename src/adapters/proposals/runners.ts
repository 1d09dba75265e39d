// Recognises a test runner's command, and says whether it runs all of a project's tests.
import { fileNameOf } from "../shell/command.ts";

interface Runner {
  toolchain: string;
  /** The start of the command, after any launcher. */
  starts: RegExp;
  /** Words after that, with which it runs all tests and needs nothing that only a CI job has. */
  plain?: RegExp;
  /** Options that choose some tests. */
  narrows?: RegExp;
  /** The word without which it takes only some tests. */
  needs?: string;
  /** Goals that run the tests as one step of a build. */
  builds?: RegExp;
}

const RUNNERS: Runner[] = [
  {
    toolchain: "go",
    starts: /^(go test|gotestsum)/,
    needs: "./...",
    plain: /^-(race|count=1|shuffle=on|tags=[\w,]+|timeout=\w+)$/,
    narrows: /^--?(run|skip|short|bench|fuzz|c|list)(=|$)/,
  },
  {
    toolchain: "rust",
    starts: /^cargo (test|nextest run)/,
    plain: /^--(workspace|all|all-features|all-targets|locked|no-fail-fast)$/,
    narrows: /^(-[pE]|--(package|lib|bins?|doc|test|examples?|bench|exclude|no-run|ignored|skip|manifest-path))(=|$)/,
  },
  { toolchain: "python", starts: /^pytest/, narrows: /^(-[km]|--(deselect|lf|co|collect-only))(=|$)/ },
  { toolchain: "python", starts: /^(unittest( discover)?|manage\.py test)/, narrows: /^(-k|--tag)/ },
  { toolchain: "tox", starts: /^tox( run)?/, narrows: /^-[efm]/ },
  {
    toolchain: "node",
    starts: /^(vitest( run)?|jest|mocha|ava|bun test|node --test)/,
    plain: /^--run$/,
    narrows: /^(-[tg]|--(grep|project|shard|testNamePattern|testPathPatterns?))(=|$)/,
  },
  { toolchain: "deno", starts: /^deno test/, plain: /^(-A|--allow-\w+|--parallel)$/, narrows: /^--filter/ },
  {
    toolchain: "maven",
    starts: /^mvnw?(?=.* (test|verify|package|install)( |$))/,
    plain: /^(clean|test)$/,
    builds: /^(verify|package)$/,
    narrows: /^(-pl$|-D(test=|skipTests|maven\.test\.skip))/,
  },
  {
    toolchain: "gradle",
    starts: /^gradlew?(?=.* (test|check|build)( |$))/,
    plain: /^(clean|test|--no-daemon)$/,
    builds: /^(check|build)$/,
    narrows: /^(-x|--tests|--exclude-task)$/,
  },
  { toolchain: "dotnet", starts: /^dotnet test/, narrows: /^--(filter|no-build)/ },
  { toolchain: "ruby", starts: /^(rspec|rails test|rake (test|spec))/, narrows: /^(-[etn]|--(tag|example))(=|$)/ },
  { toolchain: "php", starts: /^(phpunit|pest|artisan test)/, narrows: /^--(filter|group|testsuite)(=|$)/ },
  { toolchain: "elixir", starts: /^mix test/, plain: /^--warnings-as-errors$/, narrows: /^--(only|stale|failed)$/ },
];

/** Words that change nothing of what is tested. */
const NEUTRAL = /^(-[qB]|-v+|--(quiet|verbose|batch-mode)|\.|(\.\/)?(tests?|spec)\/?)$/;

export interface RunnerCall {
  toolchain: string;
  isWhole: boolean;
  /** It is whole, and has no option that we do not know. */
  isPlain: boolean;
  isBuild: boolean;
  /** Equal for two spellings of one run. */
  key: string;
}

export function runnerCallIn([program = "", ...words]: string[]): RunnerCall | undefined {
  const text = [fileNameOf(program), ...words].join(" ");
  for (const { toolchain, starts, plain, narrows, needs, builds } of RUNNERS) {
    const start = starts.exec(text)?.[0];
    if (start === undefined || (text[start.length] ?? " ") !== " ") continue;
    const rest = words.slice(start.split(" ").length - 1).filter((word) => !NEUTRAL.test(word));
    const isKnown = (word: string): boolean => Boolean(word === needs || plain?.test(word) || builds?.test(word));
    // A bare word after an option may be its value. Any other names tests.
    const namesTests = (word: string, place: number): boolean =>
      !/^[-\0]/.test(word) && !isKnown(word) && !/^-[^=]*$/.test(rest[place - 1] ?? "");
    const isWhole = !rest.some((word, place) => narrows?.test(word) || namesTests(word, place)) &&
      (!needs || rest.some((word) => word === needs || word.startsWith("\0")));
    const isBuild = rest.some((word) => builds?.test(word));
    const key = [start, ...rest.toSorted()].join(" ");
    return { toolchain, isWhole, isPlain: isWhole && rest.every(isKnown), isBuild, key };
  }
}
