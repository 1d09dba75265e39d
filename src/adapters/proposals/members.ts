// The members of a JavaScript or Python workspace, and which of them a script hands its work on to.
import { posix } from "node:path";
import { parseJsonc } from "../../platform/jsonc.ts";
import { asTable, nonEmptyText, stringsIn } from "../gape/manifests/manifest.ts";
import { readPnpmWorkspace } from "../gape/manifests/pnpm_workspace.ts";
import type { Step } from "../scripts/steps.ts";
import { matcherOf, type Project } from "./project.ts";

const MAX_MEMBERS = 100;

/** The folders with this manifest that a workspace's patterns take in. */
export function memberFolders(project: Project, patterns: string[], manifest: string): string[] {
  if (patterns.length === 0) return [];
  const anchored = patterns.slice(0, MAX_MEMBERS).map((pattern) =>
    `${pattern.replace(/^(!?)(\.\/)?/, "$1/").replace(/\/$/, "")}/${manifest}`
  );
  return project.files.filter((file) => file.endsWith(`/${manifest}`)).filter(matcherOf(anchored))
    .slice(0, MAX_MEMBERS).map((file) => posix.dirname(file));
}

export interface Member {
  folder: string;
  name: string;
  scripts: string[];
}

export function packageMembers(project: Project): Member[] {
  const { workspaces } = asTable(project.readIfSound("package.json", parseJsonc));
  const patterns = project.readIfSound("pnpm-workspace.yaml", readPnpmWorkspace)?.members ??
    stringsIn(asTable(workspaces).packages ?? workspaces);
  return memberFolders(project, patterns, "package.json").map((folder) => {
    const { name, scripts } = asTable(project.readIfSound(`${folder}/package.json`, parseJsonc));
    return { folder, name: nonEmptyText(name) ?? folder, scripts: Object.keys(asTable(scripts)) };
  });
}

const FILTER = /^(?:-[Fw]|--filter|--workspace)=(.+)/;
const EVERY_MEMBER = /^(-r|--recursive|-ws|--workspaces)$/;

/** A filter with a pattern is taken to choose every member, so that no doubt about one is missed. */
export function isChosen({ name, folder }: Member, filter: string): boolean {
  return /[*!{[]|\.\.\./.test(filter) || [name, name.split("/").at(-1), folder, `./${folder}`].includes(filter);
}

/** The members' scripts that a step runs. Undefined if it does not hand on to members. */
export function handedOn(
  { script, words }: Pick<Step, "script" | "words">,
  members: () => Member[],
): { folder: string; name: string }[] | undefined {
  const filters = script?.options.flatMap((option) => FILTER.exec(option)?.[1] ?? []) ?? [];
  const isToMembers = script
    ? script.runner === "package" && (filters.length > 0 || script.options.some((one) => EVERY_MEMBER.test(one)))
    : /^(turbo|lerna|nx|yarn workspaces) /.test(words.join(" "));
  if (!isToMembers) return undefined;
  const names = script?.names ?? words.slice(1).map((word) => word.replace(/^--targets?=/, ""));
  return members().filter((member) => filters.length === 0 || filters.some((filter) => isChosen(member, filter)))
    .flatMap(({ folder, scripts }) => names.filter((name) => scripts.includes(name)).map((name) => ({ folder, name })));
}
