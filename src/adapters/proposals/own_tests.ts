// Chooses a project's test checks. What its instructions, its task runner or its CI say to run comes before the usual
// command of its toolchain, if that is a plain run of all the tests which ends by itself.
import { join } from "node:path";
import { statIfPresent } from "../../platform/files.ts";
import { bodyOf, SCRIPT_FILES } from "../scripts/bodies.ts";
import type { ScriptCall, ScriptRunner } from "../scripts/calls.ts";
import { readJustfile, readMakefile } from "../scripts/recipes.ts";
import type { Project } from "./project.ts";
import type { Proposal } from "./proposal.ts";
import { runnerCallIn } from "./runners.ts";
import { doubtAbout, reachedBy, WATCHES_IN_TERMINAL, workAmong } from "./scripts.ts";
import { commandsInCi, commandsInInstructions } from "./stated.ts";

const MAX_WHOLE_RUNS = 4;

const TASKS = { make: "make test", just: "just test", mise: "mise run test" };
const TOOLCHAIN_OF: Partial<Record<ScriptRunner, string>> = { package: "node", deno: "deno", composer: "php" };

const WHOLE_NAME = /^(tests?([:_-](ci|all|run|once|cov|coverage))?|ci[:_-]test)$/;
const OTHER_SUITE = /e2e|integration|smoke|browser|bench|perf|live|manual|types|setup|build|compile/;

export type Found = Proposal & { toolchain: string };

/** A command that runs tests. */
interface Run {
  command: string;
  /** Equal for two spellings of one run. */
  key: string;
  /** Those whose tests it is seen to run in full. */
  toolchains: string[];
  script?: ScriptCall;
  /** It is seen to run some tests, and not all. */
  isPart?: boolean;
  isBuild?: boolean;
  doubt?: string;
}

/** A recipe may be there, and not be plain enough to read. Make does nothing for a target that is also a file. */
function isDefined(project: Project, call: ScriptCall): boolean {
  const [{ runner }, name = ""] = [call, call.names[0]];
  const file = SCRIPT_FILES[runner].find((path) => project.has(path));
  if (!file) return false;
  if (runner !== "make" && runner !== "just") return bodyOf(call, project.root)?.line !== undefined;
  const text = project.textIfSound(file);
  const { byName, phony } = runner === "make" ? readMakefile(text) : readJustfile(text, "");
  return byName.has(name) && (phony.has(name) || !statIfPresent(join(project.root, name)));
}

function runOf(project: Project, command: string): Run | undefined {
  const reached = reachedBy(project, command);
  const step = reached[0]?.step;
  if (!step || step.folder !== project.root || step.oddities.length > 0) return undefined;
  const { script } = step;
  if (!script) {
    const call = runnerCallIn(step.words);
    return call?.isPlain
      ? { command, ...call, toolchains: [call.toolchain], doubt: doubtAbout(project, reached) }
      : undefined;
  }
  const isPlain = script.names.length === 1 && script.args.length + script.options.length === 0;
  if (!isPlain || !isDefined(project, script) || workAmong(reached).length === 0) return undefined;
  const here = reached.map((one) => one.step).filter(({ folder }) => folder === project.root);
  const calls = here.flatMap(({ words }) => runnerCallIn(words) ?? []);
  const toolchains = new Set([
    ...here.flatMap(({ script }) => script?.names[0]?.includes("test") && TOOLCHAIN_OF[script.runner] || []),
    ...calls.filter(({ isWhole }) => isWhole).map(({ toolchain }) => toolchain),
  ]);
  return {
    command,
    key: `${script.runner} ${script.names[0]}`,
    script,
    toolchains: [...toolchains].sort(),
    isPart: toolchains.size === 0 && reached.some(({ step }) => runnerCallIn(step.words)),
    doubt: doubtAbout(project, reached),
  };
}

/** Agents and CI have no terminal, so a script that they are told to run does end. */
function statedRuns(project: Project, commands: string[]): Run[] {
  return commands.flatMap((command) => runOf(project, command) ?? [])
    .filter(({ doubt, isPart }) => !isPart && (!doubt || doubt === WATCHES_IN_TERMINAL))
    .map((run) => ({ ...run, doubt: undefined }));
}

const nameOf = ({ script }: Run): string => script?.names[0] ?? "test";

/** Whether a runner's own command may stand in for what the manifests suggest. */
function fits(project: Project, { command, toolchains: [toolchain] }: Run, usual: Found[]): boolean {
  const own = usual.find((one) => one.toolchain === toolchain);
  const [first = ""] = own?.command ?? [];
  if (!own || /nextest|gotestsum/.test(command)) return false;
  // A package's script may set up what its runner needs, and a Cargo workspace may need a flag to be tested whole.
  if (reachedBy(project, first)[0]?.step.script) return false;
  if (first.includes("--workspace") && !/--(workspace|all)( |$)/.test(command)) return false;
  if (toolchain === "go" && first !== "go test ./...") return false;
  // With another launcher than the project's, or none, the runner may not be there.
  const launcherOf = (line: string): string | undefined => /^(\w+ (run|exec) |\.\/|vendor\/)/.exec(line)?.[0];
  return launcherOf(command) === launcherOf(first);
}

/** Best first. */
function wholeRuns(project: Project, usual: Found[], tasks: Run[]): Run[] {
  const told = statedRuns(project, commandsInInstructions(project));
  const inCi = statedRuns(project, commandsInCi(project));
  const certain = usual.filter(({ doubt }) => !doubt);
  const usualRuns = certain.flatMap(({ command: [first = ""] }) => runOf(project, first) ?? []);
  const isWhole = (run: Run): boolean => run.script ? WHOLE_NAME.test(nameOf(run)) : fits(project, run, usual);
  const runs = [
    ...told.filter(isWhole).sort((a, b) => Number(nameOf(a) !== "test") - Number(nameOf(b) !== "test")),
    ...tasks.filter(({ doubt, toolchains }) => !doubt && toolchains.length > 0),
    ...usualRuns.filter(({ script }) => script),
    ...inCi.filter(isWhole),
  ];
  if (runs.length === 0 && certain.length === 0) {
    // With no script of a usual name, the one suite that the instructions name is the project's.
    const suites = told.filter((run) => run.script && /^test[:_-]/.test(nameOf(run)) && !OTHER_SUITE.test(nameOf(run)));
    return new Set(suites.map(({ key }) => key)).size === 1 ? suites : [];
  }
  // A task that cannot be seen into is taken for the tests of the project's only toolchain.
  const only = certain.length === 1 ? certain.map(({ toolchain }) => toolchain) : [];
  const placed = runs.map((run) => run.toolchains.length > 0 ? run : { ...run, toolchains: only });
  // A build runs the same tests as the usual command, so that stays enough.
  const built = placed.filter(({ isBuild }) => isBuild).flatMap(({ toolchains }) => toolchains);
  return [...placed, ...usualRuns.filter(({ toolchains }) => toolchains.some((one) => built.includes(one)))];
}

/** `usual` are the test checks that the manifests suggest. Those that no run of the project's own replaces are kept. */
export function withOwnTests(project: Project, usual: Found[]): Found[] {
  const tasks = Object.values(TASKS).flatMap((command) => runOf(project, command) ?? []);
  const groups: Run[][] = [];
  for (const run of wholeRuns(project, usual, tasks)) {
    const group = groups.find(([first]) =>
      run.toolchains.length === 0 || first?.toolchains.some((one) => run.toolchains.includes(one))
    );
    if (!group) groups.push([run]);
    else if (group.every(({ key, toolchains }) => key !== run.key && `${toolchains}` === `${run.toolchains}`)) {
      group.push(run);
    }
  }
  const replaced = new Set<Found>();
  const own = groups.map((runs): Found => {
    const { toolchains, script } = runs[0] as Run;
    const same = usual.filter(({ toolchain }) => toolchains.includes(toolchain));
    for (const one of same) replaced.add(one);
    const tests = same.length > 0 ? same.flatMap(({ tests = [] }) => tests) : project.matching("test/**", "tests/**");
    const command = runs.slice(0, MAX_WHOLE_RUNS).map(({ command }) => command);
    return { toolchain: toolchains[0] ?? script?.runner ?? "", name: "test", command, tests: [...new Set(tests)] };
  });
  const all = [...own, ...usual.filter((one) => !replaced.has(one))];
  for (const { command, key, script, doubt } of tasks) {
    if (groups.flat().some((run) => run.key === key)) continue;
    const repeats = all.some((one) => !one.doubt) ? "It may run the same tests as the check above." : undefined;
    const tests = project.matching("test/**", "tests/**");
    all.push({ toolchain: script?.runner ?? "", name: "test", command: [command], tests, doubt: doubt ?? repeats });
  }
  return all;
}
