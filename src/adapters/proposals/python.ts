import { asTable } from "../gape/manifests/manifest.ts";
import { readPyprojectToml } from "../gape/manifests/pyproject_toml.ts";
import { parseToml } from "../gape/manifests/toml.ts";
import { SCRIPT_FILES } from "../scripts/bodies.ts";
import { memberFolders } from "./members.ts";
import type { Project } from "./project.ts";
import { NOT_INSTALLED, type Proposal, REWRITES, testsIfAny } from "./proposal.ts";

const PYTHON_MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "tox.toml", "pytest.ini"];

const MANAGER_BY_LOCK_FILE: Record<string, string> = {
  "uv.lock": "uv",
  "poetry.lock": "poetry",
  "pdm.lock": "pdm",
  "Pipfile.lock": "pipenv",
};

/** The lines of a section of an INI file, if it has that section. */
function iniSection(text: string, name: string): string | undefined {
  return text.split(/^(?=\[)/m).find((section) => section.startsWith(`[${name}]`));
}

/** Says whether the project, or a member of its workspace, installs a package. Settings alone do not show that. */
function installerOf(project: Project): (name: string) => boolean {
  const own = project.read("pyproject.toml", readPyprojectToml);
  const members = memberFolders(project, own?.members ?? [], "pyproject.toml")
    .map((folder) => project.readIfSound(`${folder}/pyproject.toml`, readPyprojectToml));
  const required = [own, ...members].flatMap((manifest) => manifest?.requirements ?? []).map(({ name }) => name);
  const lists = [
    ...project.names.filter((name) => /requirements.*\.(txt|in)$|^(Pipfile|setup\.(py|cfg))$/.test(name)),
    ...project.filesIn("requirements"),
    ...SCRIPT_FILES.mise,
  ];
  const text = [...required, ...lists.map((path) => project.textIfSound(path))].join("\n");
  // A plugin of pytest's brings pytest with it, which those of the other tools need not do.
  return (name) => new RegExp(`(^[ \\t]*|["'])${name}${name === "pytest" ? "\\b" : "(?![\\w.-])"}`, "m").test(text);
}

export function pythonProposals(project: Project): Proposal[] {
  const tool = asTable(project.read("pyproject.toml", parseToml)?.tool);
  const ini = ["mypy.ini", ".mypy.ini", "setup.cfg", "tox.ini"].map((name) => project.text(name)).join("\n");
  const manager = MANAGER_BY_LOCK_FILE[project.findNearest(...Object.keys(MANAGER_BY_LOCK_FILE)) ?? ""] ??
    (tool.poetry ? "poetry" : undefined);
  const managed = (line: string): string[] => [manager ? `${manager} run ${line}` : line];
  const installs = installerOf(project);
  const unlessInstalled = (name: string): string | undefined => installs(name) ? undefined : NOT_INSTALLED;
  const tests = project.matching("tests/**/*.py", "test/**/*.py", "test_*.py", "*_test.py");
  const proposals: Proposal[] = [];

  const usesPytest = tool.pytest || project.find("pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py") ||
    iniSection(ini, "pytest") || iniSection(ini, "tool:pytest") || installs("pytest");
  const pytest = testsIfAny(managed("pytest"), tests);
  // A lock file lists all that the project's environment holds.
  const lock = project.textIfSound(project.find(...Object.keys(MANAGER_BY_LOCK_FILE)) ?? "uv.lock");
  if (lock.includes("[[package]]") && !lock.includes('"pytest"')) pytest.doubt ??= unlessInstalled("pytest");
  const usesTox = tool.tox || project.find("tox.toml") || iniSection(ini, "testenv");
  if (usesPytest) proposals.push(pytest);
  if (usesTox) {
    const doubt = usesPytest ? "It runs the tests again, in each of its environments." : unlessInstalled("tox");
    proposals.push({ name: usesPytest ? "tox" : "test", command: managed("tox"), tests, doubt });
  }
  if (!usesPytest && !usesTox && project.find(...PYTHON_MANIFESTS, "requirements.txt")) {
    const command = project.find("manage.py") ? managed("python manage.py test") : pytest.command;
    proposals.push({ name: "test", command, tests, doubt: "Nothing shows which runner the project uses." });
  }

  if (tool.ruff || project.find("ruff.toml", ".ruff.toml")) {
    const settings = project.read(project.find("ruff.toml", ".ruff.toml"), parseToml) ?? asTable(tool.ruff);
    const doubt = unlessInstalled("ruff") ?? (settings.fix === true ? REWRITES : undefined);
    proposals.push({ name: "lint", command: managed("ruff check"), doubt });
  }

  const mypySection = iniSection(ini, "mypy");
  const { files, packages, modules } = asTable(tool.mypy);
  if (files || packages || modules || /^(files|packages|modules)\s*=/m.test(mypySection ?? "")) {
    proposals.push({ name: "typecheck", command: managed("mypy"), doubt: unlessInstalled("mypy") });
  } else if (tool.mypy || mypySection) {
    proposals.push({ name: "typecheck", command: managed("mypy ."), doubt: "Its settings name no files to check." });
  }
  return proposals;
}
