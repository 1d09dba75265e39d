// Which members of the workspace around a folder a command chooses. See `withMembers` for when this is loaded.
import { join } from "node:path";
import { foldersUpFrom, statIfPresent } from "../../platform/files.ts";
import { handedOn, isChosen, type Member, packageMembers } from "../proposals/members.ts";
import { Project } from "../proposals/project.ts";
import type { Step } from "../scripts/steps.ts";

function workspaceAround(folder: string): { root: string; members: Member[] } | undefined {
  for (const root of foldersUpFrom(folder)) {
    const members = statIfPresent(join(root, "package.json")) ? packageMembers(new Project(root)) : [];
    if (members.length > 0) return { root, members };
    if (statIfPresent(join(root, ".git"))) break;
  }
  return undefined;
}

/** The folder of the member that these filters choose. Undefined unless there is exactly one. */
export function onlyChosen(folder: string, filters: string[]): string | undefined {
  const workspace = workspaceAround(folder);
  const [only, other] = workspace?.members.filter((one) => filters.some((filter) => isChosen(one, filter))) ?? [];
  return workspace && only && !other ? join(workspace.root, only.folder) : undefined;
}

/** The members' scripts that a command runs, each with its whole folder. */
export function scriptsHandedOn(
  command: Pick<Step, "script" | "words">,
  folder: string,
): { name: string; folder: string }[] | undefined {
  let root = "";
  const scripts = handedOn(command, () => {
    const workspace = workspaceAround(folder);
    root = workspace?.root ?? "";
    return workspace?.members ?? [];
  });
  return scripts?.map(({ name, folder }) => ({ name, folder: join(root, folder) }));
}
