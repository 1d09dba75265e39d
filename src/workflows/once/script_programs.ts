// A rule that names a script also holds for the script's own command. Finding that needs the parser, which most calls
// must not load, so its program's name is remembered until the rules or the scripts change.
import { relative } from "node:path";
import { programNameOf } from "../../adapters/shell/launchers.ts";
import type { Project } from "../../config/rules.ts";
import { nameFor, projectCaches } from "../../config/state_directory.ts";
import { foldersUpFrom } from "../../platform/files.ts";
import { isInside } from "../../platform/paths.ts";
import { manifestsIn, realFolder, stampOf } from "../projects/project.ts";

interface Found {
  /** In the order of the rules. */
  programs: string[][];
  /** Those that define the scripts. */
  files: string[];
}

async function findPrograms({ rules }: Project, folder: string): Promise<Found> {
  const { ownCommandOf, scriptsCalledBy } = await import("../../adapters/starts/own_commands.ts");
  const { withMembers } = await import("../../adapters/starts/folders.ts");
  const scripts = await withMembers(() =>
    rules.once.map(({ commands }) => commands.flatMap((words) => scriptsCalledBy(words, folder)))
  );
  return {
    programs: scripts.map((ofRule) =>
      ofRule.flatMap((script) => ownCommandOf(script)?.words[0] ?? []).map(programNameOf)
    ),
    files: scripts.flat().flatMap(({ body }) => body ? [relative(folder, body.file)] : []),
  };
}

async function programsIn(workspace: string | undefined, project: Project, folder: string): Promise<string[][]> {
  const commands = project.rules.once.map(({ commands }) => commands);
  const stampFor = ({ files }: Found): string =>
    nameFor(stampOf(folder, [...manifestsIn(folder), ...files]), JSON.stringify(commands));
  const caches = workspace === undefined ? undefined : projectCaches(workspace, project.root, "script_programs");
  const known = caches?.read<Found & { stamp: string }>(nameFor(folder));
  if (known && known.stamp === stampFor(known)) return known.programs;
  const found = await findPrograms(project, folder);
  caches?.write(nameFor(folder), { ...found, stamp: stampFor(found) });
  return found.programs;
}

/** The scripts are those of the project's root, and of each package in it that holds one of the folders. */
export async function withScriptPrograms(
  workspace: string | undefined,
  project: Project,
  folders: (string | undefined)[],
): Promise<Project> {
  const { root, rules } = project;
  const isPackage = (folder: string): boolean => folder === root || manifestsIn(folder).length > 0;
  const packages = [...new Set(folders)].flatMap((folder) => realFolder(folder) ?? [])
    .filter((folder) => isInside(root, folder)).map((folder) => foldersUpFrom(folder).find(isPackage) ?? root);
  const found = await Array.fromAsync(new Set([root, ...packages]), (folder) => programsIn(workspace, project, folder));
  const once = rules.once.map((rule, place) => ({
    ...rule,
    scriptPrograms: found.flatMap((programs) => programs[place] ?? []),
  }));
  return { ...project, rules: { ...rules, once } };
}
