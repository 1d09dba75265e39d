import { withoutUrlCredentials } from "../../platform/redaction.ts";
import type { Warning } from "./format.ts";
import type { Dependency, PlacedManifest, Requirement } from "./manifests/manifest.ts";
import { hasWildcard } from "./manifests/members.ts";
import { joinPath } from "./manifests/paths.ts";
import type { TreeFiles } from "./manifests/source.ts";
import { Siblings } from "./siblings.ts";

/** One manifest may leave hundreds of versions to a parent elsewhere, and a snapshot's size is limited. */
const MAX_NAMED = 5;
const MAX_PHRASE_LENGTH = 160;

/** A variable in the part of a dependency that is recorded. An image's may be written with no brackets. */
function holdsVariable({ ecosystem, name, version }: Dependency): boolean {
  const recorded = [name, version].map(withoutUrlCredentials).join(" ").replace("${PROJECT_ROOT}", "");
  return ecosystem === "oci" ? recorded.includes("$") : /\$[({]|\{\{/.test(recorded);
}

/** A path may also name an archive, or in an import map any file. Neither is a component. */
function lacksSibling(
  manifest: PlacedManifest,
  requirement: Requirement,
  siblings: Siblings,
  tree: TreeFiles,
): boolean {
  const { path, version, ecosystem } = requirement;
  const isLocal = path === undefined ? version.startsWith("workspace:") && !requirement.external : ecosystem !== "path";
  if (!isLocal || (path !== undefined && tree.has(joinPath(manifest.folder, path)))) return false;
  return siblings.supplierOf(manifest, requirement) === undefined;
}

function warningOf(path: string, unresolved: string[]): Warning {
  const phrases = [...new Set(unresolved)].sort();
  const named = phrases.slice(0, MAX_NAMED).map((one) =>
    withoutUrlCredentials(one).slice(0, MAX_PHRASE_LENGTH).toWellFormed()
  );
  const rest = phrases.length > MAX_NAMED ? `; and ${phrases.length - MAX_NAMED} more` : "";
  return { path, code: "MANIFEST_UNRESOLVED", message: `Not resolved: ${named.join("; ")}${rest}` };
}

/** One warning for each manifest that names something which the tree does not settle. */
export function unresolvedWarnings(manifests: PlacedManifest[], tree: TreeFiles): Warning[] {
  const siblings = new Siblings(manifests);
  const byFolder = Map.groupBy(manifests, ({ folder }) => folder);
  return manifests.flatMap((manifest) => {
    const { path, folder, requirements, services = [], members = [] } = manifest;
    const dependencies = [...requirements, ...services.flatMap(({ image }) => image ?? [])];
    const neighbours = services.length > 0 ? byFolder.get(folder) ?? [] : [];
    const serviceNames = new Set(neighbours.flatMap(({ services = [] }) => services.map(({ name }) => name)));
    const namedMembers = members.filter((glob) => !hasWildcard(glob) && !glob.startsWith("!"));
    const unresolved = [
      ...manifest.unresolved,
      ...dependencies.filter(holdsVariable).map(({ name }) => `a variable in ${name}`),
      ...requirements.filter((one) => lacksSibling(manifest, one, siblings, tree))
        .map(({ name }) => `the folder of ${name}`),
      ...namedMembers.filter((member) => !byFolder.has(joinPath(folder, member))).map((one) => `the member ${one}`),
      ...services.flatMap(({ dependsOn }) => dependsOn).filter((name) => !serviceNames.has(name))
        .map((name) => `the service ${name}`),
      ...services.filter(({ buildContext }) => buildContext?.includes("$"))
        .map(({ name }) => `the build context of ${name}`),
    ];
    return unresolved.length > 0 ? [warningOf(path, unresolved)] : [];
  });
}
