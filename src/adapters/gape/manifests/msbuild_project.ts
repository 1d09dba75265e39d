import { posix } from "node:path";
import type { Manifest, Requirement } from "./manifest.ts";
import { MsbuildEvaluation, parseProject } from "./msbuild_evaluation.ts";
import { type Item, MsbuildItems } from "./msbuild_items.ts";
import type { ManifestSource } from "./source.ts";

const MAX_FRAMEWORKS = 32;
const ITEM_TYPES = ["PackageReference", "PackageVersion", "GlobalPackageReference", "ProjectReference"];

/** Empty if the item states none. */
function versionOf({ metadata }: Item): string {
  return metadata.get("versionoverride") || metadata.get("version") || "";
}

function requirementsOf(evaluation: MsbuildEvaluation): Requirement[] {
  const { properties, source } = evaluation;
  const items = new MsbuildItems(evaluation, ITEM_TYPES);
  const requirementOf = (item: Item, name: string, scope = "runtime"): Requirement => {
    const version = versionOf(item);
    if (item.isOpen) source.unresolved.add(`a condition on ${name}`);
    if (/[%@]\(/.test(name + version)) source.unresolved.add(`a variable in ${name}`);
    return { ecosystem: "nuget", name, scope, version, external: true };
  };
  const unlessOff = (property: string, list: Item[]): Item[] => {
    const value = properties.get(property) ?? "";
    if (value.toLowerCase() === "false") return [];
    return value.includes("$(") ? list.map((item) => ({ ...item, isOpen: true })) : list;
  };
  const centralItems = (type: string): Item[] => unlessOff("ManagePackageVersionsCentrally", items.of(type));
  const central = Map.groupBy(centralItems("PackageVersion"), ({ name }) => name.toLowerCase());
  const packages = items.of("PackageReference").flatMap((item) => {
    const versions = versionOf(item) ? [item] : central.get(item.name.toLowerCase());
    if (!versions?.every(versionOf)) source.unresolved.add(`the version of ${item.name}`);
    return (versions ?? [item]).map((one) => requirementOf({ ...one, isOpen: one.isOpen || item.isOpen }, item.name));
  });
  const globals = unlessOff("RestoreEnableGlobalPackageReference", centralItems("GlobalPackageReference"))
    .map((item) => requirementOf(item, item.name, "build"));
  const projects = items.of("ProjectReference").map((item) => {
    const path = properties.fromProject(item.name.replaceAll("\\", "/"), source.folder);
    return { ...requirementOf(item, posix.parse(path).name), path: posix.dirname(path) };
  });
  return [...packages, ...globals, ...projects];
}

/** A project of C#, F# or Visual Basic: the format is the same. */
export function readMsbuildProject(bytes: Uint8Array, source: ManifestSource): Manifest {
  const project = parseProject(bytes);
  const outer = new MsbuildEvaluation(project, source);
  // A project of several frameworks is built once for each, and depends on all that those builds do.
  const listed = outer.properties.get("TargetFramework") ? "" : outer.properties.get("TargetFrameworks") ?? "";
  const frameworks = listed.split(";").map((one) => one.trim()).filter(Boolean);
  const areKnown = frameworks.length > 0 && frameworks.length <= MAX_FRAMEWORKS && !listed.includes("$(");
  // What the outer reading left open may rest only on the framework.
  if (areKnown) source.unresolved.clear();
  const builds = areKnown ? frameworks.map((framework) => new MsbuildEvaluation(project, source, framework)) : [outer];
  return {
    runtime: "dotnet",
    ecosystem: "nuget",
    name: posix.parse(source.fileName).name,
    requirements: builds.flatMap(requirementsOf),
  };
}
