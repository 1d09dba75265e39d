// The once rules that `check init` offers as comments. Inference never calls this, so it costs a hook nothing.
import { parseJsonc } from "../../platform/jsonc.ts";
import { decodeText } from "../../platform/text.ts";
import { asTable } from "../gape/manifests/manifest.ts";
import { parseToml } from "../gape/manifests/toml.ts";
import { SCRIPT_FILES } from "../scripts/bodies.ts";
import type { ScriptRunner } from "../scripts/calls.ts";
import { readJustfile, readMakefile } from "../scripts/recipes.ts";
import { type Step, stepsOfText } from "../scripts/steps.ts";
import { type Action, type ActionKind, kindOfName, knownAction, toolActions } from "./actions.ts";
import { managerOf } from "./node.ts";
import type { Project } from "./project.ts";
import type { Offer } from "./proposal.ts";
import { reachedBy, workAmong } from "./scripts.ts";

// The first two are what a packr.jsonc may hold.
const MAX_OFFERS = 50;
const MAX_SPELLINGS = 20;
const MAX_TASKS = 200;
const MAX_COMMAND_CHARS = 200;
const MAX_NAME_CHARS = 36;

/** Only such words are taken from a project. They mean the same to a shell, in JSON and in a comment. */
const PLAIN_WORD = /^[\p{L}\p{N}_@%+=:,./-]{1,100}$/u;
const SCRIPT_FOLDERS = ["scripts", "script", "bin", "tools", "ci"];
const SCRIPT_FILE = /^[^.]+(\.(sh|bash|ps1|py|rb|[cm]?[jt]s))?$/;
/** A task named `release` is often an optimised build. */
const ONLY_BUILDS = /^((cargo|go|swift|zig|dotnet) build|cmake|ninja|tsc|g?cc|g\+\+|clang|strip|cp)( |$)/;

const keysOf = (manifest: unknown, key: string): string[] => Object.keys(asTable(asTable(manifest)[key]));

function tasksOf(project: Project): { name: string; command: string }[] {
  const manager = managerOf(project, asTable(project.readIfSound("package.json", parseJsonc)).packageManager);
  const runners: [ScriptRunner, string, (bytes: Uint8Array) => string[]][] = [
    // Without `run`, `pnpm deploy` and `yarn publish` are the managers' own commands.
    ["package", `${manager} run`, (bytes) => keysOf(parseJsonc(bytes), "scripts")],
    ["make", "make", (bytes) => [...readMakefile(decodeText(bytes)).byName.keys()]],
    ["just", "just", (bytes) => [...readJustfile(decodeText(bytes), "").byName.keys()]],
    ["mise", "mise run", (bytes) => keysOf(parseToml(bytes), "tasks")],
    ["deno", "deno task", (bytes) => keysOf(parseJsonc(bytes), "tasks")],
    ["composer", "composer run", (bytes) => keysOf(parseJsonc(bytes), "scripts")],
  ];
  return runners.flatMap(([runner, start, namesIn]) => {
    const file = SCRIPT_FILES[runner].find((path) => project.has(path));
    return (file && project.readIfSound(file, namesIn) || [])
      .filter((name) => PLAIN_WORD.test(name) && /^[\p{L}\p{N}][^=%]*$/u.test(name))
      .map((name) => ({ name, command: `${start} ${name}` }));
  }).sort((a, b) => Number(!kindOfName(a.name)) - Number(!kindOfName(b.name))).slice(0, MAX_TASKS);
}

/** A step as a rule would name it, unless a variable, a folder or a launcher's option is part of what it does. */
function plainCommand(project: Project, step: Step): string | undefined {
  const { words: [program = "", ...rest], variables, oddities, folder } = step;
  if (folder !== project.root || oddities.length + Object.keys(variables).length > 0) return undefined;
  const isOwnFile = !/^\.{0,2}\//.test(program) && program.includes(".") && project.has(program);
  const text = [isOwnFile ? `./${program}` : program, ...rest].join(" ");
  const isPlain = step.words.every((word) => PLAIN_WORD.test(word)) && /^[\w./][^=]*$/.test(program) &&
    text.length <= MAX_COMMAND_CHARS && stepsOfText(text, project.root).length === 1;
  return isPlain ? text : undefined;
}

/** A task's one command, apart from its `pre` and `post` scripts and the tasks that it needs first. */
function onlyStepOf(project: Project, name: string, task: Step | undefined): Step | undefined {
  const runner = task?.script?.runner;
  const text = runner === "package" &&
    asTable(asTable(project.readIfSound("package.json", parseJsonc)).scripts)[name];
  const steps = typeof text === "string" ? stepsOfText(text, project.root) : task?.steps ?? [];
  const last = steps.at(-1);
  const restAreNeeds = steps.slice(0, -1).every(({ script }) => runner !== "package" && script?.runner === runner);
  return restAreNeeds && !last?.script ? last : undefined;
}

type Named = Action & { name?: string };

/** The task, if it is an action, and the known tools that it runs, since those may be typed directly too. */
function actionsOfTask(project: Project, name: string, command: string): Named[] {
  const reached = reachedBy(project, command);
  const work = workAmong(reached).map(({ step }) => step).filter(({ words }) =>
    !words.some((word) => /^--(dry-run|help)$/.test(word)) && !ONLY_BUILDS.test(words.join(" "))
  );
  const tools = work.flatMap(({ words }) => knownAction(words) ?? []);
  const only = onlyStepOf(project, name, reached[0]?.step);
  const tool = only && work.length > 0 ? knownAction(only.words) : undefined;
  const kind = kindOfName(name) ?? tool?.kind;
  if (!kind || work.length === 0) return tools;
  const body = only && work.some(({ words }) => `${words}` === `${only.words}`) && plainCommand(project, only);
  return [
    { name, kind: tool?.kind ?? kind, command: body ? [command, body] : [command], files: tool?.files },
    ...tools,
  ];
}

function scriptFiles(project: Project): Named[] {
  return [...project.names, ...SCRIPT_FOLDERS.flatMap((folder) => project.filesIn(folder))].flatMap((path) => {
    const name = path.slice(path.indexOf("/") + 1);
    const kind = PLAIN_WORD.test(path) && SCRIPT_FILE.test(name) && kindOfName(name);
    // A file with no ending may be a note, such as RELEASE.
    const isScript = kind && (name.includes(".") ? project.has(path) : project.textIfSound(path).startsWith("#!"));
    return isScript ? [{ name: name.replace(/\..*/, ""), kind, command: [`./${path}`] }] : [];
  });
}

/** Actions that share a command are one. The rest stay apart, or staging would use up production's run. */
function merged(actions: Named[]): Named[] {
  const kept: Named[] = [];
  for (const action of actions) {
    const same = kept.find(({ command }) => command.some((text) => action.command.includes(text)));
    if (same) same.command = [...new Set([...same.command, ...action.command])].slice(0, MAX_SPELLINGS);
    else if (kept.length < MAX_OFFERS) kept.push({ ...action });
  }
  return kept;
}

function reasonFor(kind: ActionKind, hasFiles: boolean): string {
  if (hasFiles && kind === "publish") return "It publishes: once for each version, which is in these files.";
  if (hasFiles) return "It migrates a database: once for each set of migrations.";
  const does = { publish: "publishes", deploy: "deploys", migrate: "migrates" }[kind];
  return `It ${does}: once for each content of the project.`;
}

export function offerOnceRules(project: Project): Offer[] {
  const ofTasks = tasksOf(project).flatMap(({ name, command }) => actionsOfTask(project, name, command));
  const actions = merged([
    ...ofTasks.filter(({ name }) => name),
    ...scriptFiles(project),
    ...toolActions(project),
    ...ofTasks.filter(({ name }) => !name),
  ]);
  const taken = new Set<string>();
  return actions.map(({ kind, name: wanted = kind, command, files: patterns = [] }) => {
    const stem = /^[a-z][\w.:-]*$/i.test(wanted) && wanted.length <= MAX_NAME_CHARS ? wanted : kind;
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}-${count}`;
    taken.add(name);
    // A rule whose patterns match nothing would deny every call.
    const files = project.matching(...patterns);
    const hasFiles = files.length > 0;
    return { name, command, per: "files", ...hasFiles && { files }, reason: reasonFor(kind, hasFiles) };
  });
}
