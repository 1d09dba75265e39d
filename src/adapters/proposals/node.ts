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

function managerOf(project: Project, declared: unknown): string {
  return /^(npm|pnpm|yarn|bun)@/.exec(nonEmptyText(declared) ?? "")?.[1] ??
    MANAGER_BY_LOCK_FILE[project.findNearest(...Object.keys(MANAGER_BY_LOCK_FILE)) ?? ""] ?? "npm";
}

function spellings(manager: string, script: string, line: string | undefined): string[] {
  const [short, long] = [`${manager} ${script}`, `${manager} run ${script}`];
  if (manager === "npm") return script === "test" ? [short, long, "npm t"] : [long];
  // `bun test` and `yarn check` are the managers' own commands, and do not run the script of that name.
  if (manager === "bun") return line === short ? [short, long] : [long];
  return short === "yarn check" ? [long] : [short, long];
}

export function nodeProposals(project: Project): Proposal[] {
  const manifest = project.read("package.json", parseJsonc);
  if (manifest === undefined) return [];
  const { packageManager, scripts: declared } = asTable(manifest);
  const manager = managerOf(project, packageManager);
  const scripts = new Map(Object.entries(asTable(declared)).map(([name, line]) => [name, nonEmptyText(line) ?? ""]));
  const proposals = scriptProposals(project, scripts, (script) => spellings(manager, script, scripts.get(script)));
  if (manager !== "bun" || proposals.some(({ name }) => name === "test")) return proposals;
  const doubt = "No script says that Bun runs the tests.";
  return [{ name: "test", command: ["bun test"], tests: javascriptTests(project), doubt }, ...proposals];
}
