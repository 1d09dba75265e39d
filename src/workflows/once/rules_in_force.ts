// The once rules that hold in a folder: those of every packr.jsonc around it. A rule that is added holds at once. One
// that is loosened or removed holds as it was until a session that began later reads the file, so that neither an agent's
// edit nor a branch without the file ends it.
import { join } from "node:path";
import { mayHoldWords } from "../../adapters/shell/command.ts";
import { coreOf, programNameOf } from "../../adapters/shell/launchers.ts";
import { type OnceRule, type Project, type Rules, RULES_FILE } from "../../config/rules.ts";
import { projectCaches } from "../../config/state_directory.ts";
import type { HostCall } from "../../hosts/event.ts";
import { statIfPresent } from "../../platform/files.ts";
import {
  type BrokenProject,
  hasRulesFile,
  isBroken,
  type Pinned,
  placesAround,
  type ProjectPlace,
  readProject,
} from "../projects/project.ts";
import { withScriptPrograms } from "./script_programs.ts";

/** A project whose file is broken is among both, with the rules that it last had. */
export interface RulesInForce {
  projects: Project[];
  broken: BrokenProject[];
}

export interface RulesReader {
  /** Undefined where it cannot be used, and the files alone must do. */
  workspace: string | undefined;
  pinned: Pinned;
  /** When the session began, in milliseconds. */
  startedAt: number;
}

const RUNS_SCRIPTS = /(p?npm|yarn|bun|node|deno|make|just|mise|composer|turbo|lerna|nx)(?![a-z])/;

function mayNameScript({ once }: Rules): boolean {
  return once.some(({ commands }) => commands.some((words) => words.some((word) => RUNS_SCRIPTS.test(word))));
}

const distinct = <Item>(all: Item[]): Item[] => [...new Map(all.map((one) => [JSON.stringify(one), one])).values()];

function stricter(earlier: OnceRule, later: OnceRule): OnceRule {
  const { per, files } = later.per === "arguments" ? later : earlier;
  return {
    ...earlier,
    per,
    files,
    commands: distinct([...earlier.commands, ...later.commands]),
    unless: earlier.unless.filter((word) => later.unless.includes(word)),
    requires: distinct([...earlier.requires, ...later.requires]),
    retry_failed: earlier.retry_failed && later.retry_failed,
    per_folder: earlier.per_folder && later.per_folder,
  };
}

/** The earlier rules, with whatever the later ones add to them. */
function withAdded(earlier: Rules, later: Rules): Rules {
  const guarded = ({ commands, tool }: OnceRule): string => JSON.stringify([commands, tool]);
  const isRenamed = (old: OnceRule, now: OnceRule): boolean =>
    guarded(old) === guarded(now) && !later.once.some(({ name }) => name === old.name);
  const isSame = (old: OnceRule, now: OnceRule): boolean =>
    (old.name === now.name && old.tool === now.tool) || isRenamed(old, now);
  const once = [
    ...earlier.once.map((old) => later.once.filter((now) => isSame(old, now)).reduce(stricter, old)),
    ...later.once.filter((now) => !earlier.once.some((old) => isSame(old, now))),
  ];
  const isNeeded = (name: string): boolean =>
    once.some(({ requires }) => requires.includes(name)) && !earlier.checks.some((check) => check.name === name);
  return {
    ...earlier,
    once,
    checks: [...earlier.checks, ...later.checks.filter(({ name }) => isNeeded(name))],
    wrappers: distinct([...earlier.wrappers ?? [], ...later.wrappers ?? []]),
  };
}

function rememberedAt(workspace: string | undefined, folder: string): Project | undefined {
  return workspace === undefined ? undefined : projectCaches(workspace, folder).read<Project>("once");
}

async function rulesAt({ workspace, pinned, startedAt }: RulesReader, place: ProjectPlace): Promise<RulesInForce> {
  const { root, rulesFolder } = place;
  const read = hasRulesFile(rulesFolder) ? await readProject(workspace, place) : undefined;
  const present = read && isBroken(read) ? read.lastKnown : read;
  const remembered = rememberedAt(workspace, rulesFolder);
  const isSettled = read && !isBroken(read) &&
    (statIfPresent(join(rulesFolder, RULES_FILE))?.mtime?.getTime() ?? 0) <= startedAt;
  const merged = (all: (Project | undefined)[]): Project | undefined =>
    all.reduce((old, now) => old && now ? { ...old, rules: withAdded(old.rules, now.rules) } : old ?? now);
  const known = merged([isSettled ? undefined : remembered, present]);
  if (workspace !== undefined && known && (remembered || known.rules.once.length > 0)) {
    if (JSON.stringify(known.rules) !== JSON.stringify(remembered?.rules)) {
      projectCaches(workspace, rulesFolder).write("once", known);
    }
  }
  const pin = pinned[root]?.project;
  const declared = pin?.rules.inferred ? undefined : pin;
  const project = merged([declared, known]);
  return {
    projects: project?.rules.once.length ? [{ ...project, root }] : [],
    broken: read && isBroken(read) && !declared ? [read] : [],
  };
}

/** For these folders, and for every project that the session has been in. */
export async function rulesInForce(reader: RulesReader, folders: (string | undefined)[]): Promise<RulesInForce> {
  const { workspace, pinned } = reader;
  const hasRules = (folder: string): boolean =>
    hasRulesFile(folder) || Boolean(pinned[folder] && !pinned[folder].project.rules.inferred) ||
    Boolean(rememberedAt(workspace, folder)?.rules.once.length);
  const around = [...new Set(folders)].flatMap((folder) => [...placesAround(folder, hasRules)]);
  const places = new Map(around.map((place) => [place.root, place]));
  const all = await Array.fromAsync(places.values(), (place) => rulesAt(reader, place));
  const others = Object.values(pinned).map(({ project }) => project)
    .filter(({ root, rules }) => !places.has(root) && rules.once.length > 0);
  return {
    projects: await Array.fromAsync(
      [...all.flatMap(({ projects }) => projects), ...others],
      (project) => mayNameScript(project.rules) ? withScriptPrograms(workspace, project, folders) : project,
    ),
    broken: all.flatMap(({ broken }) => broken),
  };
}

/** Whether the line holds the name of a program that a rule guards, however it quotes it. */
export function holdsGuardedProgram(line: string, { once }: Rules): boolean {
  const lower = line.toLowerCase();
  const coresOf = ({ commands, scriptPrograms = [] }: OnceRule): string[][] => [
    ...commands.map(coreOf),
    ...scriptPrograms.map((program) => [program]),
  ];
  return once.flatMap(coresOf).some((core) => {
    const names = /^(pnpm|yarn|bun)$/.test(core[0] ?? "") ? core : core.slice(0, 1);
    return names.some((name) => mayHoldWords(lower, [programNameOf(name)]));
  });
}

/** It needs no parser, and is true of every call that a rule speaks of. */
export function mayBeGuarded({ shell, mcp }: HostCall, rules: Rules): boolean {
  if (!shell) return mcp !== undefined && rules.once.some(({ tool }) => tool);
  // An expansion may spell any word.
  const hides = /[$`]/.test(shell.line) || RUNS_SCRIPTS.test(shell.line.toLowerCase().replace(/\\\n|["'\\]/g, ""));
  return rules.once.some(({ commands }) => hides && commands.length > 0) || holdsGuardedProgram(shell.line, rules);
}
