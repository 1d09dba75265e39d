import { asList, asTable, type Manifest, nonEmptyText, type Requirement, stringsIn } from "./manifest.ts";
import { pythonName, pythonRequirement } from "./python_requirement.ts";
import { parseToml } from "./toml.ts";

function listed(lines: unknown, scope: string): Requirement[] {
  return stringsIn(lines).flatMap((line) => pythonRequirement(line, scope));
}

function poetryRequirements(dependencies: unknown, scope: string): Requirement[] {
  return Object.entries(asTable(dependencies)).filter(([name]) => name !== "python").flatMap(([name, constraints]) =>
    asList(constraints).map((constraint) => {
      const { version, path, git, url } = asTable(constraint);
      const stated = nonEmptyText(constraint) ?? nonEmptyText(version ?? git ?? url) ?? "";
      return { ecosystem: "pypi", name: pythonName(name), scope, version: stated, path: nonEmptyText(path) };
    })
  );
}

export function readPyprojectToml(bytes: Uint8Array): Manifest {
  const toml = parseToml(bytes);
  const project = asTable(toml.project);
  const poetry = asTable(asTable(toml.tool).poetry);
  const name = nonEmptyText(project.name ?? poetry.name);
  return {
    runtime: "python",
    ecosystem: "pypi",
    name: name && pythonName(name),
    requirements: [
      ...listed(project.dependencies, "runtime"),
      ...Object.entries(asTable(project["optional-dependencies"])).flatMap(([extra, lines]) =>
        listed(lines, `extra:${extra}`)
      ),
      ...Object.entries(asTable(toml["dependency-groups"])).flatMap(([group, lines]) =>
        listed(lines, `group:${group}`)
      ),
      ...poetryRequirements(poetry.dependencies, "runtime"),
      ...poetryRequirements(poetry["dev-dependencies"], "group:dev"),
      ...Object.entries(asTable(poetry.group)).flatMap(([group, body]) =>
        poetryRequirements(asTable(body).dependencies, `group:${group}`)
      ),
    ],
  };
}
