import { asTable } from "../gape/manifests/manifest.ts";
import { readPyprojectToml } from "../gape/manifests/pyproject_toml.ts";
import { parseToml } from "../gape/manifests/toml.ts";
import type { Project } from "./project.ts";
import { type Proposal, testsIfAny, withFlags } from "./proposal.ts";

export const PYTHON_MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "tox.toml", "pytest.ini"];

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

function requiresPytest(project: Project): boolean {
  const lists = project.names.filter((name) => /requirements.*\.(txt|in)$|^Pipfile$/.test(name));
  return lists.some((name) => /^pytest\b/m.test(project.text(name))) ||
    Boolean(project.read("pyproject.toml", readPyprojectToml)?.requirements.some(({ name }) => /^pytest\b/.test(name)));
}

export function pythonProposals(project: Project): Proposal[] {
  const tool = asTable(project.read("pyproject.toml", parseToml)?.tool);
  const ini = ["mypy.ini", ".mypy.ini", "setup.cfg", "tox.ini"].map((name) => project.text(name)).join("\n");
  const manager = MANAGER_BY_LOCK_FILE[project.findNearest(...Object.keys(MANAGER_BY_LOCK_FILE)) ?? ""] ??
    (tool.poetry ? "poetry" : undefined);
  const managed = (...lines: string[]) => [...manager ? lines.map((line) => `${manager} run ${line}`) : [], ...lines];
  const tests = project.matching("tests/**/*.py", "test/**/*.py", "test_*.py", "*_test.py");
  const proposals: Proposal[] = [];

  const usesPytest = tool.pytest || project.find("pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py") ||
    iniSection(ini, "pytest") || iniSection(ini, "tool:pytest") || requiresPytest(project);
  const pytest = testsIfAny(
    withFlags([...managed("pytest", "python -m pytest"), "python3 -m pytest"], ["-q", "-v"]),
    tests,
  );
  const usesTox = tool.tox || project.find("tox.toml") || iniSection(ini, "testenv");
  if (usesPytest) proposals.push(pytest);
  if (usesTox) {
    const doubt = usesPytest ? "It runs the tests again, in each of its environments." : undefined;
    proposals.push({ name: usesPytest ? "tox" : "test", command: managed("tox", "tox run"), tests, doubt });
  }
  if (!usesPytest && !usesTox && project.find(...PYTHON_MANIFESTS, "requirements.txt")) {
    const command = project.find("manage.py") ? managed("python manage.py test") : pytest.command;
    proposals.push({ name: "test", command, tests, doubt: "Nothing shows which runner the project uses." });
  }

  if (tool.ruff || project.find("ruff.toml", ".ruff.toml")) {
    proposals.push({ name: "lint", command: managed("ruff check", "ruff check .") });
  }

  const mypySection = iniSection(ini, "mypy");
  const { files, packages, modules } = asTable(tool.mypy);
  if (files || packages || modules || /^(files|packages|modules)\s*=/m.test(mypySection ?? "")) {
    proposals.push({ name: "typecheck", command: managed("mypy", "python -m mypy") });
  } else if (tool.mypy || mypySection) {
    proposals.push({ name: "typecheck", command: managed("mypy ."), doubt: "Its settings name no files to check." });
  }
  return proposals;
}
