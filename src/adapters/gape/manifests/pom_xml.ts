import type { JsonObject } from "../../../platform/json.ts";
import { type Manifest, type Requirement, strings, table, word } from "./manifest.ts";
import { children, parseXml } from "./xml.ts";

export function readPomXml(bytes: Uint8Array): Manifest {
  const project = parseXml(bytes, "project");
  const parent = table(project.parent);
  const groupId = project.groupId ?? parent.groupId;
  const properties: JsonObject = {
    ...table(project.properties),
    "project.groupId": groupId,
    "project.version": project.version ?? parent.version,
    "project.parent.groupId": parent.groupId,
    "project.parent.version": parent.version,
  };
  const expanded = (value: unknown): string =>
    (word(value) ?? "").replace(/\$\{([^}]{1,200})\}/g, (whole, key: string) => word(properties[key]) ?? whole);
  const requirementOf = (element: JsonObject, scope: string): Requirement => ({
    ecosystem: "maven",
    name: `${expanded(element.groupId)}:${expanded(element.artifactId)}`,
    scope,
    version: expanded(element.version),
  });
  const declaredIn = (sections: unknown): JsonObject[] =>
    children(children(sections, "dependencies"), "dependency").map(table);
  const sections = [project, ...children(project.profiles, "profile")];
  return {
    runtime: "jvm",
    ecosystem: "maven",
    name: `${expanded(groupId)}:${expanded(project.artifactId)}`,
    requirements: [
      ...declaredIn(sections).map((element) => requirementOf(element, word(element.scope) ?? "compile")),
      ...declaredIn(project.dependencyManagement).map((element) => ({
        ...requirementOf(element, "managed"),
        external: true,
      })),
      // As an edge, a parent would close a false cycle with the edge to its module.
      ...(project.parent ? [{ ...requirementOf(parent, "parent"), external: true }] : []),
    ],
    members: strings(children(children(sections, "modules"), "module")),
  };
}
