import { parseJsonc } from "../../platform/jsonc.ts";
import { asTable, nonEmptyText, stringsIn } from "../gape/manifests/manifest.ts";
import type { Project } from "./project.ts";
import type { Proposal } from "./proposal.ts";
import { javascriptTests, scriptProposals } from "./scripts.ts";

/** A task is a line, or an object with a line and the tasks that run before it. */
function lineOf(task: unknown): string {
  const { command, dependencies } = asTable(task);
  return nonEmptyText(task) ??
    [...stringsIn(dependencies).map((name) => `deno task ${name}`), ...stringsIn(command)].join(" && ");
}

export function denoProposals(project: Project): Proposal[] {
  const manifest = project.read(project.find("deno.json", "deno.jsonc"), parseJsonc);
  if (manifest === undefined) return [];
  const { tasks: declared, lint } = asTable(manifest);
  const tasks = new Map(Object.entries(asTable(declared)).map(([name, task]) => [name, lineOf(task)]));
  const fromTasks = scriptProposals(project, tasks, (task) => [`deno task ${task}`]);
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
