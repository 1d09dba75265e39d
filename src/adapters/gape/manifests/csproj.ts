import { posix } from "node:path";
import type { JsonObject } from "../../../platform/json.ts";
import { asTable, type Manifest, nonEmptyText, type Requirement, stringsIn } from "./manifest.ts";
import { children, parseXml } from "./xml.ts";

/** The names that the elements of one kind include. One `Include` may list several, with semicolons between. */
function includedBy(project: JsonObject, element: string): { name: string; version: string }[] {
  return children(project.ItemGroup, element).map(asTable).flatMap((item) => {
    const names = stringsIn(item.Include).flatMap((include) => include.split(";")).filter(Boolean);
    const version = nonEmptyText(item.Version ?? item.VersionOverride) ?? "";
    return names.map((name) => ({ name: name.trim(), version }));
  });
}

export function readCsproj(bytes: Uint8Array, fileName: string): Manifest {
  const project = parseXml(bytes, "Project");
  const common = { ecosystem: "nuget", scope: "runtime", external: true };
  const packages = includedBy(project, "PackageReference").map((item) => ({ ...common, ...item }));
  const projects = includedBy(project, "ProjectReference").map(({ name, version }): Requirement => {
    const { dir, name: stem } = posix.parse(name.replaceAll("\\", "/"));
    return { ...common, name: stem, version, path: dir || "." };
  });
  return {
    runtime: "dotnet",
    ecosystem: "nuget",
    name: posix.parse(fileName).name,
    requirements: [...packages, ...projects],
  };
}
