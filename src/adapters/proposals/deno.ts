import { parseJsonc } from "../../platform/jsonc.ts";
import { asTable } from "../gape/manifests/manifest.ts";
import type { Project } from "./project.ts";
import type { Proposal } from "./proposal.ts";
import { javascriptTests, scriptProposals } from "./scripts.ts";

export function denoProposals(project: Project): Proposal[] {
  const manifest = project.read(project.find("deno.json", "deno.jsonc"), parseJsonc);
  if (manifest === undefined) return [];
  const { tasks: declared, lint } = asTable(manifest);
  const fromTasks = scriptProposals(project, Object.keys(asTable(declared)), (task) => `deno task ${task}`)
    .map((proposal) => proposal.name === "test" ? { ...proposal, tests: javascriptTests(project) } : proposal);
  const builtIn: Proposal[] = [
    {
      name: "test",
      command: ["deno test"],
      tests: javascriptTests(project),
      doubt: "No task says which permissions the tests need.",
    },
    { name: "lint", command: ["deno lint"], doubt: lint ? undefined : "Nothing shows that the project uses it." },
  ];
  return [...fromTasks, ...builtIn.filter(({ name }) => !fromTasks.some((task) => task.name === name))];
}
