import { parseJsonc } from "../../platform/jsonc.ts";
import { asTable, nonEmptyText } from "../gape/manifests/manifest.ts";
import type { Project } from "./project.ts";
import type { Proposal } from "./proposal.ts";
import { javascriptTests, scriptProposals } from "./scripts.ts";

const MANAGER_BY_LOCK_FILE: Record<string, string> = {
  "pnpm-lock.yaml": "pnpm",
  "pnpm-workspace.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};

export function managerOf(project: Project, declared: unknown): string {
  return /^(npm|pnpm|yarn|bun)@/.exec(nonEmptyText(declared) ?? "")?.[1] ??
    MANAGER_BY_LOCK_FILE[project.findNearest(...Object.keys(MANAGER_BY_LOCK_FILE)) ?? ""] ?? "npm";
}

/** `bun test` and `yarn check` are the managers' own commands, and do not run the script of that name. */
function commandFor(manager: string, script: string): string {
  const needsRun = manager === "npm" ? script !== "test" : manager === "bun" || `${manager} ${script}` === "yarn check";
  return `${manager} ${needsRun ? "run " : ""}${script}`;
}

export function nodeProposals(project: Project): Proposal[] {
  const manifest = project.read("package.json", parseJsonc);
  if (manifest === undefined) return [];
  const { packageManager, scripts: declared } = asTable(manifest);
  const manager = managerOf(project, packageManager);
  const proposals = scriptProposals(project, Object.keys(asTable(declared)), (script) => commandFor(manager, script))
    .map((proposal) => proposal.name === "test" ? { ...proposal, tests: javascriptTests(project) } : proposal);
  if (manager !== "bun" || proposals.some(({ name }) => name === "test")) return proposals;
  const doubt = "No script says that Bun runs the tests.";
  return [{ name: "test", command: ["bun test"], tests: javascriptTests(project), doubt }, ...proposals];
}
