// The commands that a project says to run at its root: in its instructions for agents and contributors, and in its CI.
import { stringOf } from "../../platform/json.ts";
import { posixWord } from "../../platform/shell.ts";
import { asList, asTable, stringsIn } from "../gape/manifests/manifest.ts";
import { parseYamlAsText } from "../gape/manifests/yaml.ts";
import { readShellLine } from "../shell/line.ts";
import type { Project } from "./project.ts";

const MAX_COMMANDS = 100;
const MAX_WORKFLOWS = 40;
const MAX_SCRIPT_CHARS = 10_000;
const MAX_CI_VALUES = 20_000;

const INSTRUCTIONS = [
  ...["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"],
  ...["CONTRIBUTING.md", ".github/CONTRIBUTING.md", "docs/CONTRIBUTING.md"],
];
const WORKFLOW_FOLDERS = [".github/workflows", ".forgejo/workflows", ".gitea/workflows"];
const PIPELINES = [
  ...[".gitlab-ci.yml", ".circleci/config.yml", ".travis.yml", "azure-pipelines.yml", "bitbucket-pipelines.yml"],
  ...[".buildkite/pipeline.yml", ".woodpecker.yml", ".drone.yml"],
];

const MAY_TEST = /test|spec|pest|tox|mvn|gradle|jest|mocha/;
const FORBIDS = /\b(never|not|avoid|instead of|rather than|wrong|bad)\b|n['’]t\b|❌/i;

/** Each command of a script that runs in its first folder, with plain words and no variables. */
function plainCommandsIn(script: string, folder: string): string[] {
  if (script.length > MAX_SCRIPT_CHARS || !MAY_TEST.test(script)) return [];
  const line = readShellLine(script.replace(/\$\{\{[^{}]*\}\}/g, "$UNKNOWN"), { folder, dialect: "bash" });
  return (line.readable ? line.commands : []).filter((command) =>
    command.folder === folder && !command.inLoop && command.words.every(({ literal }) => literal) &&
    command.assignments.every(({ name }) => name === "CI")
  ).map(({ words }) => words.map(({ text }) => posixWord(text)).join(" ")).filter((text) => MAY_TEST.test(text));
}

/** The lines of fenced blocks and the spans of code, less those that the text warns against. */
export function codeIn(markdown: string): string[] {
  const code: string[] = [];
  let [isFenced, isSkipped] = [false, false];
  for (const line of markdown.split("\n").map((one) => one.trim())) {
    if (/^(```|~~~)/.test(line)) [isFenced, isSkipped] = [!isFenced, false];
    else if (isFenced) {
      const [command = "", comment = ""] = line.replace(/^\$ /, "").split("#", 2);
      // What follows a `cd`, or a warning on a line of its own, is not for the root.
      isSkipped = line !== "" && (isSkipped || /^cd /.test(command) || (!command && FORBIDS.test(comment)));
      if (!isSkipped && !FORBIDS.test(comment)) code.push(command.trim());
    } else {
      let isForbidden = false;
      line.split("`").forEach((part, place) => {
        if (place % 2 === 1) return isForbidden || code.push(part);
        const clauses = part.split(/[.;:] |, (?=use|run)/);
        isForbidden = (isForbidden && clauses.length === 1) || FORBIDS.test(clauses.at(-1) as string);
      });
    }
  }
  return code.filter(Boolean);
}

/** CI services differ in layout, and agree on the names of the keys that hold commands. */
function scriptsIn(pipeline: unknown): string[] {
  const scripts: string[] = [];
  const values = [pipeline];
  for (const value of values) {
    const table = asTable(value);
    const { "working-directory": step, working_directory, workingDirectory } = table;
    const folder = step ?? working_directory ?? workingDirectory ??
      asTable(asTable(table.defaults).run)["working-directory"] ?? ".";
    const mayFail = table["continue-on-error"] === "true" || table.allow_failure === "true";
    if (!/^(\.\/?|~\/[\w-]+)$/.test(stringOf(folder)) || mayFail) continue;
    for (const key of ["run", "script", "command", "commands", "bash"]) {
      const script = stringsIn(table[key]).join("\n");
      if (script) {
        scripts.push(`${stringsIn(table.before_script).filter((one) => /^cd /.test(one)).join("\n")}\n${script}`);
      }
    }
    const inner = Array.isArray(value) ? asList(value) : Object.values(table);
    values.push(...inner.filter((one) => typeof one === "object").slice(0, MAX_CI_VALUES - values.length));
  }
  return scripts;
}

function commandsOf(scripts: string[], { root }: Project): string[] {
  const likely = [...new Set(scripts)].filter((script) => MAY_TEST.test(script)).slice(0, MAX_COMMANDS * 10);
  return [...new Set(likely.flatMap((script) => plainCommandsIn(script, root)))].slice(0, MAX_COMMANDS);
}

export function commandsInInstructions(project: Project): string[] {
  return commandsOf(INSTRUCTIONS.flatMap((path) => codeIn(project.textIfSound(path))), project);
}

export function commandsInCi(project: Project): string[] {
  const workflows = WORKFLOW_FOLDERS.flatMap((folder) => project.filesIn(folder))
    .filter((path) => /\.ya?ml$/.test(path)).slice(0, MAX_WORKFLOWS);
  const paths = [...workflows, ...PIPELINES].filter((path) => MAY_TEST.test(project.textIfSound(path)));
  return commandsOf(paths.flatMap((path) => scriptsIn(project.readIfSound(path, parseYamlAsText))), project);
}
