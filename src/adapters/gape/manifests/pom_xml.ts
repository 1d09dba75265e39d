import type { JsonObject } from "../../../platform/json.ts";
import { asTable, type Manifest, nonEmptyText, type Requirement, stringsIn } from "./manifest.ts";
import { children, parseXml } from "./xml.ts";

export function readPomXml(bytes: Uint8Array): Manifest {
  const project = parseXml(bytes, "project");
  const parent = asTable(project.parent);
  const groupId = project.groupId ?? parent.groupId;
  const properties: JsonObject = {
    ...asTable(project.properties),
    "project.groupId": groupId,
    "project.version": project.version ?? parent.version,
    "project.parent.groupId": parent.groupId,
    "project.parent.version": parent.version,
  };
  const expanded = (value: unknown): string =>
    (nonEmptyText(value) ?? "").replace(
      /\$\{([^}]{1,200})\}/g,
      (whole, key: string) => nonEmptyText(properties[key]) ?? whole,
    );
  const requirementOf = (element: JsonObject, scope: string): Requirement => ({
    ecosystem: "maven",
    name: `${expanded(element.groupId)}:${expanded(element.artifactId)}`,
    scope,
    version: expanded(element.version),
  });
  const declaredIn = (sections: unknown): JsonObject[] =>
    children(children(sections, "dependencies"), "dependency").map(asTable);
  const sections = [project, ...children(project.profiles, "profile")];
  return {
    runtime: "jvm",
    ecosystem: "maven",
    name: `${expanded(groupId)}:${expanded(project.artifactId)}`,
    requirements: [
      ...declaredIn(sections).map((element) => requirementOf(element, nonEmptyText(element.scope) ?? "compile")),
      ...declaredIn(project.dependencyManagement).map((element) => ({
        ...requirementOf(element, "managed"),
        external: true,
      })),
      // The parent counts as external. It has an edge to this module, so an edge back would look like a cycle.
      ...(project.parent ? [{ ...requirementOf(parent, "parent"), external: true }] : []),
    ],
    members: stringsIn(children(children(sections, "modules"), "module")),
  };
}
