import { posix } from "node:path";
import type { JsonObject } from "../../../platform/json.ts";
import { asTable, nonEmptyText } from "./manifest.ts";
import { satisfies } from "./maven_versions.ts";
import { joinPath } from "./paths.ts";
import type { ParsedFile, TreeFiles } from "./source.ts";
import { substitute } from "./variables.ts";
import { parseXml } from "./xml.ts";

export type Pom = ParsedFile<JsonObject>;
export type Expand = (value: unknown) => string;

const MAX_PROPERTY_DEPTH = 32;

export function parsePom(bytes: Uint8Array): JsonObject {
  return parseXml(bytes, "project");
}

const pomsByTree = new WeakMap<TreeFiles, Map<unknown, Pom[]>>();

/** Maven finds a parent or a BOM among all the modules of a build, wherever they lie. */
export function pomsOfArtifact(artifactId: unknown, tree: TreeFiles): Pom[] {
  const index = pomsByTree.get(tree) ?? Map.groupBy(
    (tree.byName.get("pom.xml") ?? []).flatMap((path) => tree.parse(path, parsePom) ?? []),
    ({ content }) => content.artifactId,
  );
  pomsByTree.set(tree, index);
  return index.get(artifactId) ?? [];
}

function isSameArtifact({ content }: Pom, { groupId, artifactId }: JsonObject): boolean {
  return content.artifactId === artifactId && (content.groupId ?? asTable(content.parent).groupId) === groupId;
}

/** A POM of another version than the one asked for is no parent: Maven takes that version from a repository. */
function hasCoordinates(pom: Pom, wanted: JsonObject): boolean {
  const version = expanderFor(pom.content, [pom.content])("${project.version}");
  return isSameArtifact(pom, wanted) && satisfies(version, nonEmptyText(wanted.version) ?? "") !== false;
}

function parentOf({ folder, content }: Pom, tree: TreeFiles): Pom | undefined {
  if (!content.parent) return undefined;
  const wanted = asTable(content.parent);
  const place = joinPath(folder, nonEmptyText(wanted.relativePath) ?? "..");
  const nearby = tree.parse(place, parsePom) ?? tree.parse(posix.join(place, "pom.xml"), parsePom);
  if (nearby && hasCoordinates(nearby, wanted)) return nearby;
  return pomsOfArtifact(wanted.artifactId, tree).find((pom) => hasCoordinates(pom, wanted));
}

/** A POM, then each of its ancestors that the tree holds. */
export function lineageOf(pom: Pom, tree: TreeFiles): Pom[] {
  const lineage = new Map<string, Pom>();
  for (let next: Pom | undefined = pom; next && !lineage.has(next.path); next = parentOf(next, tree)) {
    lineage.set(next.path, next);
  }
  return [...lineage.values()];
}

/** Expands `${…}` for a project. Of several sections that give a property, the first wins. `used` collects the names. */
export function expanderFor(project: JsonObject, sections: JsonObject[], used?: Set<string>): Expand {
  const parent = asTable(project.parent);
  const model: JsonObject = {
    "groupId": project.groupId ?? parent.groupId,
    "artifactId": project.artifactId,
    "version": project.version ?? parent.version,
    "parent.groupId": parent.groupId,
    "parent.artifactId": parent.artifactId,
    "parent.version": parent.version,
  };
  const writtenValueOf = (key: string): unknown => {
    const fromModel = model[key.replace(/^(?:project|pom)\./, "")];
    const declared = sections.map(({ properties }) => asTable(properties)[key]).find((one) => one !== undefined);
    return key.startsWith("project.") ? fromModel ?? declared : declared ?? fromModel;
  };
  const expanded = new Map<string, string | undefined>();
  const expand = (text: string, depth: number): string =>
    substitute(text, /\$\{([^}]{1,200})\}/g, ([, key = ""]) => {
      used?.add(key);
      if (!expanded.has(key) && depth < MAX_PROPERTY_DEPTH) {
        // While it is being expanded a property has no value, which ends a cycle.
        expanded.set(key, undefined);
        // A property that is written twice is a list here, and the last one counts.
        const written = [writtenValueOf(key)].flat().at(-1);
        if (typeof written === "string") expanded.set(key, expand(written, depth + 1));
      }
      return expanded.get(key);
    });
  return (value) => expand(nonEmptyText(value) ?? "", 0);
}
