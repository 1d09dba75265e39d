import { resolve } from "node:path";
import type { Project } from "../../../config/rules.ts";
import type { Setup } from "../../../config/setup.ts";
import { Refusal } from "../../../platform/refusal.ts";
import {
  type BrokenProject,
  findFirstProject,
  findProjectAlone,
  isBroken,
} from "../../../workflows/projects/project.ts";

export const PROJECT_OPTION = {
  project: { value: "DIR", help: "A folder of the project; by default the current one, or else the workspace" },
} as const;

export async function projectHere(
  { root }: Pick<Setup, "root">,
  named: string | undefined,
): Promise<Project | BrokenProject | undefined> {
  return await findFirstProject(root, named ? [resolve(named)] : [Deno.cwd(), root]);
}

export async function requireChecks(workspace: string | undefined, named: string | undefined): Promise<Project> {
  const project = workspace
    ? await projectHere({ root: workspace }, named)
    : await findProjectAlone(resolve(named ?? "."));
  if (!project) {
    throw new Refusal(
      "RULES_NOT_FOUND",
      `There is no packr.jsonc in ${resolve(named ?? ".")} or above it, and no check could be inferred`,
    );
  }
  if (isBroken(project)) throw project.fault;
  if (project.rules.checks.length > 0) return project;
  throw new Refusal("RULES_NOT_FOUND", `The packr.jsonc in ${project.root} declares no checks`, {
    next_action: 'Add one, such as "checks": {"test": {"command": "npm test"}}.',
  });
}
