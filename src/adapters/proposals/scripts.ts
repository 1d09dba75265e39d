import type { Project } from "./project.ts";
import type { Proposal } from "./proposal.ts";

/** The scripts of package.json, or the tasks of deno.json: each one's line, by its name. */
export type Scripts = Map<string, string>;

/** The usual names of each check's script, best first. */
const SCRIPT_NAMES = {
  test: ["test", "test:run", "test:ci"],
  lint: ["lint", "lint:check"],
  typecheck: ["typecheck", "type-check", "check-types", "check:types", "test:types"],
  check: ["check"],
};

const WATCHES = [
  /--watch(All)?(?![\w-]|[= ]false)|\bnodemon\b|\bcypress open\b/,
  /\b(tsc|mocha|ava|vitest)\b[^&;]* -w\b/,
  /(?<!CI=\w+ )\b(vitest|(react-scripts|craco|ng) test|karma start)(?![\w.:/-])(?![^&;]*(\brun\b|--no-watch|--watch(All)?[= ]false))/,
];

const DOUBTS: [RegExp[], string][] = [
  [WATCHES, "It may watch for changes and never end."],
  [[/--(fix|write|apply)(?![\w-]|=false)|\bprettier\b[^&;]* -w\b/], "It rewrites files."],
  [[/\|\|\s*(true|:|exit 0|echo)|;\s*(true|exit 0)|\|\s*(tee|tail|head|cat)\b/], "It may exit 0 after a failure."],
];

/** Such as the script that `npm init` writes. */
function doesNothing(line: string): boolean {
  return line.replace(/"[^"]*"|'[^']*'/g, "").split(/&&|;/).every((part) =>
    /^(echo\b.*|exit\b.*|true|:|)$/.test(part.trim())
  );
}

/** A script's line, and those of the scripts that it calls. */
function linesReachedFrom(name: string, scripts: Scripts): string[] {
  const reached = new Set([name]);
  for (const caller of reached) {
    const calls = scripts.get(caller)?.matchAll(/\b(?:(?:npm|pnpm|yarn|bun)(?: run)?|deno task) ([\w:.-]+)/g) ?? [];
    for (const [, called = ""] of calls) reached.add(called);
  }
  return [...reached].map((script) => scripts.get(script) ?? "");
}

function doubtAbout(name: string, scripts: Scripts): string | undefined {
  const lines = linesReachedFrom(name, scripts);
  return DOUBTS.find(([signs]) => signs.some((sign) => lines.some((line) => sign.test(line))))?.[1];
}

export function javascriptTests(project: Project): string[] {
  return project.matching(
    "test/**",
    "tests/**",
    "spec/**",
    "__tests__/",
    "*.test.*",
    "*.spec.*",
    "*_test.ts",
    "*_test.js",
  );
}

export function scriptProposals(project: Project, scripts: Scripts, spell: (script: string) => string[]): Proposal[] {
  return Object.entries(SCRIPT_NAMES).flatMap(([name, usualNames]) => {
    const present = usualNames.filter((script) => !doesNothing(scripts.get(script) ?? ""));
    const script = present.find((one) => !doubtAbout(one, scripts)) ?? present[0];
    if (script === undefined) return [];
    const tests = name === "test" ? javascriptTests(project) : undefined;
    return [{ name, command: spell(script), tests, doubt: doubtAbout(script, scripts) }];
  });
}
