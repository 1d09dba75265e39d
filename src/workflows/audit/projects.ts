// The project that a folder of a transcript lay in, and the checks by which its claims are judged.
import { join } from "node:path";
import { scanTree, TreeUnknown } from "../../adapters/tree/scan.ts";
import { Deadline } from "../../platform/clock.ts";
import { tailOf } from "../../hosts/claude_format.ts";
import { type Check, type Project, RULES_FILE } from "../../config/rules.ts";
import { runsTests } from "../../domain/checks/lines.ts";
import { documentsOf } from "../../domain/checks/states.ts";
import { Recent } from "../../hosts/transcript.ts";
import { MAX_DOCUMENT_BYTES } from "../../platform/files.ts";
import { rulesOf } from "../../platform/ignore_rules.ts";
import { isInside } from "../../platform/paths.ts";
import { inferRules } from "../projects/infer_rules.ts";
import { isBroken, placeOfProject, readProject, realFolder, rootsToInfer } from "../projects/project.ts";

/** Where a project cannot say what its tests are, any one of these is taken for all of them. */
const USUAL_COMMANDS = [
  ...["npm", "pnpm", "yarn", "bun", "bun run", "deno", "deno task", "make", "just", "mise run", "composer", "cargo"]
    .map((program) => `${program} test`),
  ...["mix", "mvn", "./mvnw", "gradle", "./gradlew", "dotnet", "swift", "rake"].map((program) => `${program} test`),
  ...["node --test", "vitest", "jest", "mocha", "pytest", "pytest tests", "python -m unittest", "tox"],
  ...["go test ./...", "cargo nextest run", "rspec", "phpunit", "ctest"],
];

/** What few projects keep in Git, for those whose .gitignore is gone. */
const USUALLY_IGNORED =
  ".git .claude .codex .gemini node_modules /dist /build /target /coverage /tmp .venv __pycache__ .pytest_cache *.log";

const WORKTREE = /^.*[\\/](\.claude[\\/]worktrees|\.worktrees)[\\/][^\\/]+/;
const REMEMBERED_FOLDERS = 1000;

export interface AuditedProject extends Project {
  source: "packr.jsonc" | "inferred" | "usual commands";
  /** Those of its checks that run tests. */
  tests: Check[];
  /** Whether a change to this path, relative to the root, makes the check stale. */
  dependsOn(check: Check, path: string): boolean;
  /** Its files as they are today, relative to the root. None if they cannot be known. */
  files(): string[];
}

const SCAN_MS = 10_000;

function filesIn(root: string): string[] {
  try {
    return [...scanTree(root, { leaveOut: [], deadline: new Deadline(SCAN_MS) }).files().keys()];
  } catch (error) {
    if (error instanceof TreeUnknown) return [];
    throw error;
  }
}

function audited(project: Project, source: AuditedProject["source"], tests: Check[]): AuditedProject {
  const ownIgnored = tailOf(join(project.root, ".gitignore"), MAX_DOCUMENT_BYTES);
  const ignored = rulesOf([...USUALLY_IGNORED.split(" "), ...ownIgnored.split(/\r?\n/)]);
  const ofChecks = new Map(
    tests.map((check) => [check, { files: check.files && rulesOf(check.files), isDocument: documentsOf(check) }]),
  );
  const dependsOn = (check: Check, path: string): boolean => {
    const { files, isDocument } = ofChecks.get(check) ?? {};
    return !isDocument?.(path) && !ignored.ignores(path) && (files?.ignores(path) ?? true);
  };
  let listed: string[] | undefined = source === "usual commands" ? [] : undefined;
  return { ...project, source, tests, dependsOn, files: () => listed ??= filesIn(project.root) };
}

function withUsualCommands(root: string): AuditedProject {
  const checks = [{ name: "test", commands: USUAL_COMMANDS, spellings: [] }];
  const rules = { checks, on_stop: "claims" as const, once: [] };
  return audited({ root, rules, file: "", digest: "" }, "usual commands", checks);
}

/** No workspace is given, so nothing is cached on the disk. */
async function projectOnDisk(folder: string): Promise<Project | undefined> {
  const place = placeOfProject(folder);
  const declared = place && await readProject(undefined, place);
  if (declared && !isBroken(declared)) return declared;
  const start = realFolder(folder);
  for (const root of start ? rootsToInfer(start) : []) {
    const { rules } = inferRules(root);
    if (rules) return { root, rules, file: join(root, RULES_FILE), digest: "" };
  }
}

export class Projects {
  readonly #onDisk = new Recent<AuditedProject | false>(REMEMBERED_FOLDERS);
  readonly #usual = new Recent<AuditedProject>(REMEMBERED_FOLDERS);

  /** `home` is the folder in which the session began. */
  async at(folder: string, home: string): Promise<AuditedProject> {
    const found = this.#onDisk.get(folder) ?? await this.#read(folder);
    if (found) return found;
    const root = WORKTREE.exec(folder)?.[0] ?? (isInside(home, folder) ? home : folder);
    if (root !== folder) return await this.at(root, root);
    const usual = this.#usual.get(root) ?? withUsualCommands(root);
    this.#usual.set(root, usual);
    return usual;
  }

  async #read(folder: string): Promise<AuditedProject | false> {
    const project = await projectOnDisk(folder);
    const tests = project?.rules.checks.filter((check) => runsTests(project, check)) ?? [];
    const found = project !== undefined && tests.length > 0 &&
      audited(project, project.rules.inferred ? "inferred" : "packr.jsonc", tests);
    this.#onDisk.set(folder, found);
    return found;
  }
}
