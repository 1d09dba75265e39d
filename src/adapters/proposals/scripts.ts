// Judges a project's named script by all that it runs, in other scripts and in the members of its workspace.
import { join } from "node:path";
import { posixWord } from "../../platform/shell.ts";
import { type Step, stepsOfText } from "../scripts/steps.ts";
import { fileNameOf } from "../shell/command.ts";
import { handedOn, type Member, packageMembers } from "./members.ts";
import type { Project } from "./project.ts";
import { NOT_INSTALLED, type Proposal, REWRITES } from "./proposal.ts";
import { runnerCallIn } from "./runners.ts";

const MAX_HANDINGS_ON = 200;
const MAX_JUDGED_CHARS = 2000;

/** The usual names of each check's script, best first. */
const SCRIPT_NAMES = {
  test: ["test", "test:run", "test:ci"],
  lint: ["lint", "lint:check"],
  typecheck: ["typecheck", "type-check", "check-types", "check:types", "test:types"],
  check: ["check"],
};

export const WATCHES_IN_TERMINAL = "In a terminal it watches for changes and never ends.";

const WATCHES = [
  /--watch(All)?(?![\w-]|[= ]false)|^(nodemon|watchexec|ptw|cypress open|cargo watch|mix test\.watch)\b/,
  /^(tsc|mocha|ava|vitest)\b.* (-w|watch|--ui)( |$)/,
  /^((react-scripts|craco|ng) test|karma start)\b(?!.*(\brun\b|--no-watch|--watch(All)?[= ]false))/,
];

/** Where a tool's package has another name, or the tool is one that people often have only on their own machine. */
const PACKAGE_BY_TOOL = new Map(Object.entries({
  biome: "@biomejs/biome",
  eslint: "eslint",
  oxlint: "oxlint",
  prettier: "prettier",
  stylelint: "stylelint",
  tsc: "typescript",
}));

/** Such as all of the script that `npm init` writes. */
const IDLE = /^(echo|printf|exit|true|false|:|cd|set|export|tee|tail|head|cat|grep|rm|mkdir)$/;

export interface Reached {
  step: Step;
  /** Its failure is the whole command's. */
  isHeeded: boolean;
}

const MEMBERS = new WeakMap<Project, Member[]>();

function membersOf(project: Project): Member[] {
  if (!MEMBERS.has(project)) MEMBERS.set(project, packageMembers(project));
  return MEMBERS.get(project) as Member[];
}

/** A command, and all that it is seen to run. A script that can be read is followed by its own steps. */
export function reachedBy(project: Project, command: string): Reached[] {
  let handingsOn = 0;
  const follow = (steps: Step[], isOuterHeeded: boolean): Reached[] =>
    steps.flatMap((step) => {
      const isHeeded = isOuterHeeded && step.command.exitZeroProvesSuccess;
      const ofMembers = handedOn(step, () => membersOf(project))?.filter(() => handingsOn++ < MAX_HANDINGS_ON)
        .flatMap(({ folder, name }) => stepsOfText(`npm run ${posixWord(name)}`, join(project.root, folder)));
      const inner = step.steps ?? (ofMembers?.length ? ofMembers : undefined);
      return [{ step: { ...step, steps: inner }, isHeeded }, ...follow(inner ?? [], isHeeded)];
    });
  return follow(stepsOfText(command, project.root), true);
}

/** The programs that do the work. */
export function workAmong(reached: Reached[]): Reached[] {
  return reached.filter(({ step }) => !step.steps && !IDLE.test(step.words[0] ?? ""));
}

function isMissing(project: Project, { words: [program = ""], folder = project.root }: Step): boolean {
  const name = PACKAGE_BY_TOOL.get(program);
  if (!name) return false;
  const manifests = ["", ...membersOf(project).map((member) => `${member.folder}/`)]
    .map((member) => project.textIfSound(`${member}package.json`)).join("\n");
  // Another package may bring the tool with it, and a project with no dependencies at all gets its tools elsewhere.
  return folder === project.root && /"(devD|d)ependencies"/.test(manifests) &&
    !new RegExp(`"${name}"\\s*:`).test(manifests) && !project.findNearest(`node_modules/.bin/${program}`);
}

export function doubtAbout(project: Project, reached: Reached[]): string | undefined {
  const work = workAmong(reached);
  const shows = (signs: RegExp[], among = work): boolean =>
    among.some(({ step: { words: [program = "", ...rest] } }) => {
      const text = [fileNameOf(program), ...rest].join(" ").slice(0, MAX_JUDGED_CHARS);
      return signs.some((sign) => sign.test(text));
    });
  const outsideCi = work.filter(({ step }) => !step.variables.CI);
  if (shows(WATCHES.slice(0, 2)) || shows(WATCHES.slice(2), outsideCi)) {
    return "It may watch for changes and never end.";
  }
  if (shows([/--(fix|write|apply)(?![\w-]|=false)|^prettier\b.* -w\b|^(jest|vitest)\b.* -u\b/])) return REWRITES;
  const deciding = work.filter((one) => one === work.at(-1) || runnerCallIn(one.step.words));
  if (deciding.some(({ isHeeded }) => !isHeeded)) return "It may exit 0 after a failure.";
  if (work.some(({ step }) => isMissing(project, step))) return NOT_INSTALLED;
  return shows([/^vitest(?!\S)(?!.*(\brun\b|--no-watch|--watch[= ]false))/], outsideCi)
    ? WATCHES_IN_TERMINAL
    : undefined;
}

export function javascriptTests(project: Project): string[] {
  const patterns = ["test/**", "tests/**", "spec/**", "__tests__/", "*.test.*", "*.spec.*", "*_test.ts", "*_test.js"];
  return project.matching(...patterns);
}

/** `spell` gives the command that runs a script. */
export function scriptProposals(project: Project, scripts: string[], spell: (script: string) => string): Proposal[] {
  return Object.entries(SCRIPT_NAMES).flatMap(([name, usualNames]) => {
    const present = usualNames.filter((script) => scripts.includes(script)).map(spell).flatMap((command) => {
      const reached = reachedBy(project, command);
      return workAmong(reached).length > 0 ? [{ name, command: [command], doubt: doubtAbout(project, reached) }] : [];
    });
    return present.find(({ doubt }) => !doubt) ?? present[0] ?? [];
  });
}
