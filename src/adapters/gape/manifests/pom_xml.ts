import type { JsonObject } from "../../../platform/json.ts";
import { asTable, type Manifest, type Requirement, stringsIn } from "./manifest.ts";
import {
  activeSectionsOf,
  type Expand,
  expanderFor,
  hasCoordinates,
  lineageOf,
  parsePom,
  pomsOfArtifact,
} from "./pom_lineage.ts";
import type { ManifestSource, TreeFiles } from "./source.ts";
import { children } from "./xml.ts";

/** A `<dependency>` or `<parent>`, with its properties expanded. What it leaves out is empty. */
interface Artifact {
  groupId: string;
  artifactId: string;
  version: string;
  scope: string;
  /** What Maven tells two entries apart by. */
  key: string;
}

function artifactOf(element: unknown, expand: Expand): Artifact {
  const field = (name: string): string => expand(asTable(element)[name]);
  const [groupId, artifactId] = [field("groupId"), field("artifactId")];
  const key = [groupId, artifactId, field("type") || "jar", field("classifier")].join(":");
  return { groupId, artifactId, version: field("version"), scope: field("scope"), key };
}

function declaredIn(sections: unknown, expand: Expand): Artifact[] {
  return children(children(sections, "dependencies"), "dependency").map((element) => artifactOf(element, expand));
}

function firstOfEachKey(artifacts: Artifact[]): Map<string, Artifact> {
  return new Map(artifacts.toReversed().map((one) => [one.key, one]));
}

/** The managed entries of some sections, then those of the BOMs in the tree that they import. */
function managedBy(sections: JsonObject[], expand: Expand, tree: TreeFiles, visited = new Set<string>()): Artifact[] {
  const own = declaredIn(children(sections, "dependencyManagement"), expand);
  const imported = own.filter(({ scope }) => scope === "import").flatMap((wanted) => {
    const bom = pomsOfArtifact(wanted.artifactId, tree).find((pom) => hasCoordinates(pom, { ...wanted }));
    if (!bom || visited.has(bom.path)) return [];
    visited.add(bom.path);
    // A BOM's properties are its own: the importer cannot override them.
    const bomSections = lineageOf(bom, tree).flatMap(activeSectionsOf);
    return managedBy(bomSections, expanderFor(bom.content, bomSections), tree, visited);
  });
  return [...own, ...imported];
}

function requirementOf({ groupId, artifactId, version }: Artifact, scope: string): Requirement {
  return { ecosystem: "maven", name: `${groupId}:${artifactId}`, scope, version };
}

/** The dependencies of the `declaring` sections, with the properties and managed versions of the `applying` ones. */
function dependenciesOf(
  project: JsonObject,
  declaring: JsonObject[],
  applying: JsonObject[],
  source: ManifestSource,
): Requirement[] {
  const expand = expanderFor(project, applying);
  // Within one section, the last of two equal entries counts.
  const declared = firstOfEachKey(declaring.flatMap((section) => declaredIn(section, expand).toReversed()));
  if (declared.size === 0) return [];
  const managed = firstOfEachKey(managedBy(applying, expand, source.tree));
  return [...declared.values()].map((one) => {
    const entry = managed.get(one.key);
    const version = one.version || entry?.version || "";
    if (!version) source.unresolved.add(`the version of ${one.groupId}:${one.artifactId}`);
    return requirementOf({ ...one, version }, one.scope || entry?.scope || "compile");
  });
}

export function readPomXml(bytes: Uint8Array, source: ManifestSource): Manifest {
  const project = parsePom(bytes);
  const lineage = lineageOf({ path: source.path, folder: source.folder, content: project }, source.tree);
  const active = lineage.flatMap(activeSectionsOf);
  const expand = expanderFor(project, active);
  const profiles = children(project.profiles, "profile").map(asTable);
  const pinned = (artifact: Artifact, scope: string): Requirement => ({
    ...requirementOf(artifact, scope),
    external: true,
  });
  const hasNamedParent = Boolean(asTable(project.parent).artifactId);
  if (project.parent !== undefined && !hasNamedParent) source.unresolved.add("the parent");
  const modules = [
    ...children(children([project, ...profiles], "modules"), "module"),
    ...children(children([project, ...profiles], "subprojects"), "subproject"),
  ];
  return {
    runtime: "jvm",
    ecosystem: "maven",
    name: expand("${project.groupId}:${project.artifactId}").replace(/\$\{project\.\w+\}/g, ""),
    requirements: [
      ...dependenciesOf(project, active, active, source),
      ...profiles.flatMap((profile) => dependenciesOf(project, [profile], [profile, ...active], source)),
      ...declaredIn(project.dependencyManagement, expand).map((one) => pinned(one, "managed")),
      // The parent counts as external. It has an edge to this module, so an edge back would look like a cycle.
      ...(hasNamedParent ? [pinned(artifactOf(project.parent, expand), "parent")] : []),
    ],
    // A module may be named by its POM instead of its folder.
    members: stringsIn(modules).map((path) => expand(path).replace(/\/[^/]*\.xml$/, "")),
  };
}
