import { posix } from "node:path";
import { withoutUrlCredentials } from "../../platform/redaction.ts";
import type { Component, Edge } from "./format.ts";
import type { Dependency, PlacedManifest, Service } from "./manifests/manifest.ts";
import { pathBetween } from "./manifests/paths.ts";
import { distinctSorted } from "./ordering.ts";
import type { Siblings } from "./siblings.ts";

/** A component as its manifests declare it, before its files are read. */
export type DeclaredComponent = Omit<Component, "interfaces" | "file_count" | "files_digest">;

function withoutCredentials({ ecosystem, name, scope, version }: Dependency): Dependency {
  return { ecosystem, name: withoutUrlCredentials(name), scope, version: withoutUrlCredentials(version) };
}

export function folderComponent(id: string, manifests: PlacedManifest[], siblings: Siblings): DeclaredComponent {
  const dependencies: Dependency[] = [];
  const edges: Edge[] = [];
  for (const manifest of manifests) {
    for (const to of siblings.membersOf(manifest)) edges.push({ to, kind: "member" });
    for (const requirement of manifest.requirements) {
      const sibling = siblings.supplierOf(manifest, requirement);
      dependencies.push(withoutCredentials(requirement));
      if (sibling !== undefined && sibling !== id) edges.push({ to: sibling, kind: requirement.scope });
    }
  }
  return {
    id,
    name: manifests.find(({ name }) => name)?.name ?? posix.basename(id),
    runtime: manifests[0]?.runtime ?? "none",
    manifests: manifests.map(({ path }) => pathBetween(id, path)).sort(),
    dependencies: distinctSorted(dependencies),
    edges: distinctSorted(edges),
  };
}

/** The Compose files of one folder are read as one project, because an override file adds to the same services. */
export function serviceComponents(
  folder: string,
  manifests: PlacedManifest[],
  siblings: Siblings,
): DeclaredComponent[] {
  const mentions = manifests.flatMap(({ path, services = [] }) => services.map((service) => ({ ...service, path })));
  const services = Map.groupBy(mentions.filter(({ homeFolder }) => homeFolder === undefined), ({ name }) => name);
  const homes = new Map(mentions.map(({ name, homeFolder }) => [name, services.has(name) ? folder : homeFolder]));
  const idOf = (name: string): string => `${homes.get(name)}/#${name}`.replace(/^\.\//, "");
  const edgesOf = ({ dependsOn, buildContext }: Service): Edge[] => {
    const awaited = dependsOn.filter((name) => homes.has(name));
    const edges = awaited.map((name) => ({ to: idOf(name), kind: "depends_on" }));
    const builtFrom = buildContext && siblings.ownerAt(folder, buildContext);
    if (builtFrom) edges.push({ to: builtFrom, kind: "build_context" });
    return edges;
  };
  return [...services].map(([name, parts]) => ({
    id: idOf(name),
    name,
    runtime: "service",
    manifests: distinctSorted(parts.map(({ path }) => posix.basename(path)), String),
    dependencies: distinctSorted(parts.flatMap(({ image }) => image ? [withoutCredentials(image)] : [])),
    edges: distinctSorted(parts.flatMap(edgesOf)),
  }));
}
