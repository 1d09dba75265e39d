import type { JsonObject } from "../../../platform/json.ts";
import { asList, asTable, type Manifest, nonEmptyText, type Requirement, stringsIn } from "./manifest.ts";
import { pythonName, pythonRequirement } from "./python_requirement.ts";
import { remotePinOf, uvMemberGlobs, uvSettingsOf, withUvSources } from "./python_sources.ts";
import { requirementsInFile } from "./requirements_txt.ts";
import { loneSource, type ManifestSource, MAX_INCLUDES } from "./source.ts";
import { parseToml } from "./toml.ts";

function listed(lines: unknown, scope: string, source: ManifestSource): Requirement[] {
  return stringsIn(lines).flatMap((line) => {
    const requirement = pythonRequirement(line, scope);
    if (!requirement) source.unresolved.add(`an entry of ${scope} that is no requirement`);
    return requirement ?? [];
  });
}

/** Reads each entry of a table of extras or groups, under the scope `kind:name`. */
function eachNamed(table: unknown, kind: string, read: (body: unknown, scope: string) => Requirement[]): Requirement[] {
  return Object.entries(asTable(table)).flatMap(([name, body]) => read(body, `${kind}:${name}`));
}

/** Each group's requirements, with those of the groups that it includes, however indirectly. */
function groupRequirements(
  table: unknown,
  includesOf: (body: unknown) => string[],
  read: (body: unknown, scope: string) => Requirement[],
  source: ManifestSource,
): Requirement[] {
  const groups = new Map(Object.entries(asTable(table)).map(([name, body]) => [pythonName(name), body]));
  return eachNamed(table, "group", (own, scope) => {
    // A Set's loop also visits what is added during it, and each body once, which ends a cycle.
    const bodies = new Set([own]);
    for (const body of bodies) {
      for (const name of includesOf(body)) {
        if (groups.has(pythonName(name)) && bodies.size <= MAX_INCLUDES) bodies.add(groups.get(pythonName(name)));
        else source.unresolved.add(`the group ${name}`);
      }
    }
    return [...bodies].flatMap((body) => read(body, scope));
  });
}

function poetryTable(dependencies: unknown, scope: string): Requirement[] {
  return Object.entries(asTable(dependencies)).filter(([name]) => name !== "python").flatMap(([name, constraints]) =>
    asList(constraints).map((constraint) => {
      const detail = asTable(constraint);
      const pin = remotePinOf(detail);
      const version = nonEmptyText(constraint) ?? stringsIn([detail.version, pin]).join(" ").trim();
      const path = nonEmptyText(detail.path);
      return { ecosystem: "pypi", name: pythonName(name), scope, version, path, external: pin !== "" };
    })
  );
}

function poetryRequirements(poetry: JsonObject, source: ManifestSource): Requirement[] {
  return [
    ...poetryTable(poetry.dependencies, "runtime"),
    ...poetryTable(poetry["dev-dependencies"], "group:dev"),
    ...groupRequirements(
      poetry.group,
      (body) => stringsIn(asTable(body)["include-groups"]),
      (body, scope) => poetryTable(asTable(body).dependencies, scope),
      source,
    ),
  ];
}

/** The fields that the build backend fills in. Those that it takes from files or tables can be read; code is never run. */
function dynamicRequirements(fields: string[], tool: JsonObject, source: ManifestSource): Requirement[] {
  const setuptools = asTable(asTable(tool.setuptools).dynamic);
  const hooks = asTable(asTable(asTable(tool.hatch).metadata).hooks);
  const hatch = asTable(hooks.requirements_txt);
  // This hook takes the fields as they are, and only fills in the project's own version.
  const templates = asTable(hooks["uv-dynamic-versioning"]);
  const fromLines = (lines: unknown, scope: string): Requirement[] => listed(lines, scope, source);
  const fromFiles = (entry: unknown, scope: string): Requirement[] =>
    stringsIn(asTable(entry).file ?? entry).flatMap((file) => requirementsInFile(file, scope, source));
  const entries = {
    "dependencies": setuptools.dependencies ?? hatch.files ?? hatch.filename,
    "optional-dependencies": setuptools["optional-dependencies"] ?? hatch["optional-dependencies"],
  };
  return Object.entries(entries).filter(([field]) => fields.includes(field)).flatMap(([field, entry]) => {
    const [written, read] = entry === undefined ? [templates[field], fromLines] : [entry, fromFiles];
    if (written === undefined && !asTable(tool.poetry).dependencies) source.unresolved.add(`the dynamic ${field}`);
    return field === "dependencies" ? read(written, "runtime") : eachNamed(written, "extra", read);
  });
}

/** One extra includes another by requiring the package itself, as in `all = ["shop[pdf,mail]"]`. */
function withOwnExtras(requirements: Requirement[], ownName: string | undefined): Requirement[] {
  const byScope = Map.groupBy(requirements, ({ scope }) => pythonName(scope));
  return requirements.flatMap((requirement) => {
    const { name, scope } = requirement;
    if (name !== ownName || !scope.startsWith("extra:")) return [requirement];
    const reached = new Set([requirement]);
    for (const { extras = [] } of reached.values().filter((one) => one.name === ownName)) {
      for (const extra of extras) byScope.get(pythonName(`extra:${extra}`))?.forEach((one) => reached.add(one));
    }
    return [...reached].filter((one) => one.name !== ownName).map((one) => ({ ...one, scope }));
  });
}

export function readPyprojectToml(bytes: Uint8Array, source: ManifestSource = loneSource("pyproject.toml")): Manifest {
  const toml = parseToml(bytes);
  const project = asTable(toml.project);
  const tool = asTable(toml.tool);
  const uv = uvSettingsOf(toml);
  const read = (lines: unknown, scope: string): Requirement[] => listed(lines, scope, source);
  const includedGroups = (lines: unknown): string[] =>
    stringsIn(asList(lines).map((line) => asTable(line)["include-group"]));
  const standard = [
    ...read(project.dependencies, "runtime"),
    ...eachNamed(project["optional-dependencies"], "extra", read),
    ...dynamicRequirements(stringsIn(project.dynamic), tool, source),
    ...groupRequirements(toml["dependency-groups"], includedGroups, read, source),
    ...read(uv["dev-dependencies"], "group:dev"),
  ];
  const pins = [...read(uv["constraint-dependencies"], "constraint"), ...read(uv["override-dependencies"], "override")];
  const writtenName = nonEmptyText(project.name ?? asTable(tool.poetry).name);
  const name = writtenName && pythonName(writtenName);
  return {
    runtime: "python",
    ecosystem: "pypi",
    name,
    requirements: [
      ...withUvSources(withOwnExtras(standard, name), uv, source),
      ...pins.map((pin) => ({ ...pin, external: true })),
      ...eachNamed(asTable(tool.pdm)["dev-dependencies"], "group", read),
      ...poetryRequirements(asTable(tool.poetry), source),
    ],
    members: uvMemberGlobs(uv),
  };
}
