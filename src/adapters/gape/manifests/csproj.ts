import { posix } from "node:path";
import { type Manifest, type Requirement, strings, table, word } from "./manifest.ts";
import { children, parseXml } from "./xml.ts";

export function readCsproj(bytes: Uint8Array, fileName: string): Manifest {
  const project = parseXml(bytes, "Project");
  const included = (element: string): { name: string; version: string }[] =>
    children(project.ItemGroup, element).map(table).flatMap((item) =>
      strings(item.Include).flatMap((names) => names.split(";")).filter(Boolean).map((name) => (
        { name: name.trim(), version: word(item.Version ?? item.VersionOverride) ?? "" }
      ))
    );
  const common = { ecosystem: "nuget", scope: "runtime", external: true };
  const projects = included("ProjectReference").map(({ name, version }): Requirement => {
    const { dir, name: stem } = posix.parse(name.replaceAll("\\", "/"));
    return { ...common, name: stem, version, path: dir || "." };
  });
  return {
    runtime: "dotnet",
    ecosystem: "nuget",
    name: posix.parse(fileName).name,
    requirements: [...included("PackageReference").map((item) => ({ ...common, ...item })), ...projects],
  };
}
