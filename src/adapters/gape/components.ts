import { posix } from "node:path";
import { withoutUrlCredentials } from "../../platform/redaction.ts";
import type { Component, Dependency, Edge } from "./format.ts";
import type { PlacedManifest } from "./manifests/manifest.ts";
import { distinctSorted } from "./ordering.ts";
import type { Siblings } from "./siblings.ts";

/** A component as its manifests declare it, before its files are read. */
export type Declared = Omit<Component, "interfaces" | "file_count" | "files_digest">;

function stored({ ecosystem, name, scope, version }: Dependency): Dependency {
  return { ecosystem, name: withoutUrlCredentials(name), scope, version: withoutUrlCredentials(version) };
}

export function folderComponent(id: string, manifests: PlacedManifest[], siblings: Siblings): Declared {
  const dependencies: Dependency[] = [];
  const edges: Edge[] = [];
  for (const manifest of manifests) {
    for (const to of siblings.membersOf(manifest)) edges.push({ to, kind: "member" });
    for (const requirement of manifest.requirements) {
      const { version, sibling } = siblings.resolve(manifest, requirement);
      dependencies.push(stored({ ...requirement, version }));
      if (sibling !== undefined && sibling !== id) edges.push({ to: sibling, kind: requirement.scope });
    }
  }
  return {
    id,
    name: manifests.find(({ name }) => name)?.name ?? posix.basename(id),
    runtime: manifests[0]?.runtime ?? "none",
    manifests: manifests.map(({ path }) => posix.basename(path)).sort(),
    dependencies: distinctSorted(dependencies),
    edges: distinctSorted(edges),
  };
}

/** The Compose files of one folder are read as one project, because an override file adds to the same services. */
export function serviceComponents(folder: string, manifests: PlacedManifest[], siblings: Siblings): Declared[] {
  const mentions = manifests.flatMap(({ path, services = [] }) => services.map((service) => ({ ...service, path })));
  const services = Map.groupBy(mentions, ({ name }) => name);
  const idOf = (name: string): string => `${folder}/#${name}`.replace(/^\.\//, "");
  return [...services].map(([name, parts]) => ({
    id: idOf(name),
    name,
    runtime: "service",
    manifests: parts.map(({ path }) => posix.basename(path)).sort(),
    dependencies: distinctSorted(parts.flatMap(({ image }) => image ? [stored(image)] : [])),
    edges: distinctSorted(parts.flatMap(({ dependsOn, buildContext }): Edge[] => {
      const built = buildContext && siblings.ownerAt(folder, buildContext);
      const awaited = dependsOn.filter((other) => services.has(other)).map((other) => ({
        to: idOf(other),
        kind: "depends_on",
      }));
      return built ? [...awaited, { to: built, kind: "build_context" }] : awaited;
    })),
  }));
}
