import { parse } from "smol-toml";
import { decodeText } from "../../../platform/text.ts";
import { list, type Manifest, type Requirement, strings, table, word } from "./manifest.ts";
import { pythonName, pythonRequirement } from "./python_requirement.ts";

function listed(lines: unknown, scope: string): Requirement[] {
  return strings(lines).flatMap((line) => pythonRequirement(line, scope));
}

function poetryRequirements(dependencies: unknown, scope: string): Requirement[] {
  return Object.entries(table(dependencies)).filter(([name]) => name !== "python").flatMap(([name, constraints]) =>
    list(constraints).map((constraint) => {
      const { version, path, git, url } = table(constraint);
      const stated = word(constraint) ?? word(version ?? git ?? url) ?? "";
      return { ecosystem: "pypi", name: pythonName(name), scope, version: stated, path: word(path) };
    })
  );
}

export function readPyprojectToml(bytes: Uint8Array): Manifest {
  const toml = parse(decodeText(bytes));
  const project = table(toml.project);
  const poetry = table(table(toml.tool).poetry);
  const name = word(project.name ?? poetry.name);
  return {
    runtime: "python",
    ecosystem: "pypi",
    name: name && pythonName(name),
    requirements: [
      ...listed(project.dependencies, "runtime"),
      ...Object.entries(table(project["optional-dependencies"])).flatMap(([extra, lines]) =>
        listed(lines, `extra:${extra}`)
      ),
      ...Object.entries(table(toml["dependency-groups"])).flatMap(([group, lines]) => listed(lines, `group:${group}`)),
      ...poetryRequirements(poetry.dependencies, "runtime"),
      ...poetryRequirements(poetry["dev-dependencies"], "group:dev"),
      ...Object.entries(table(poetry.group)).flatMap(([group, body]) =>
        poetryRequirements(table(body).dependencies, `group:${group}`)
      ),
    ],
  };
}
