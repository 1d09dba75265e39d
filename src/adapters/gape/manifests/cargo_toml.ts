import type { JsonObject } from "../../../platform/json.ts";
import { asTable, type Manifest, nonEmptyText, type Requirement, stringsIn } from "./manifest.ts";
import { hasWildcard } from "./members.ts";
import { folderAndAncestors, joinPath, rebasedPath } from "./paths.ts";
import type { ManifestSource, ParsedFile } from "./source.ts";
import { parseToml } from "./toml.ts";

type CargoFile = ParsedFile<Record<string, unknown>>;

/** Editions before 2024 also accept the names with an underscore. */
const SCOPES = {
  "dependencies": "runtime",
  "dev-dependencies": "dev",
  "dev_dependencies": "dev",
  "build-dependencies": "build",
  "build_dependencies": "build",
};

/** What an entry of a dependency table says, with its path as the manifest in `source` would write it. */
function requirementOf(alias: string, entry: unknown, writtenIn: CargoFile, source: ManifestSource): Requirement {
  const detail = asTable(entry);
  const path = nonEmptyText(detail.path);
  return {
    ecosystem: "cargo",
    name: nonEmptyText(detail.package) ?? alias,
    scope: "runtime",
    version: nonEmptyText(entry) ??
      stringsIn([detail.version, detail.git, detail.rev, detail.tag, detail.branch]).join(" "),
    path: path && rebasedPath(path, writtenIn.folder, source.folder),
    // Cargo takes a sibling only by path.
    external: true,
  };
}

function excludes({ folder, content }: CargoFile, crateFolder: string): boolean {
  const { members, exclude } = asTable(content.workspace);
  const holdsCrate = (paths: unknown): boolean =>
    stringsIn(paths).some((path) => [...folderAndAncestors(crateFolder)].includes(joinPath(folder, path)));
  return holdsCrate(exclude) && !holdsCrate(members);
}

function workspaceRootOf(own: CargoFile, source: ManifestSource): CargoFile | undefined {
  if (own.content.workspace) return own;
  const named = nonEmptyText(asTable(own.content.package).workspace);
  if (named) return source.include(own.folder, `${named}/Cargo.toml`, parseToml);
  return source.tree.above(own.folder, "Cargo.toml").flatMap((path) => source.tree.parse(path, parseToml) ?? [])
    .find((file) => file.content.workspace && !excludes(file, own.folder));
}

/** Cargo takes these spellings for one repository. */
function canonicalOrigin(origin: string): string {
  const bare = origin.replace(/(?:\.git)?\/?$/, "");
  return bare.includes("://github.com/") ? bare.toLowerCase() : bare;
}

/** `[patch]` puts another copy of a crate in place of the one that a registry or a repository has. */
function withPatch(requirement: Requirement, origin: string, root: CargoFile, source: ManifestSource): Requirement {
  if (requirement.path !== undefined) return requirement;
  const [patch, ...others] = Object.entries(asTable(root.content.patch))
    .filter(([patched]) => canonicalOrigin(patched) === canonicalOrigin(origin))
    .flatMap(([, table]) => Object.entries(asTable(table)))
    .map(([alias, entry]) => requirementOf(alias, entry, root, source))
    .filter(({ name }) => name === requirement.name);
  // Which of several patches applies, or whether an entry of `[replace]` does, rests on the version that Cargo picks.
  const mayBeReplaced = Object.keys(asTable(root.content.replace)).some((id) =>
    id.split(/[:@]/)[0] === requirement.name
  );
  if (others.length > 0 || mayBeReplaced) source.unresolved.add(`the replacement of ${requirement.name}`);
  if (!patch || others.length > 0) return requirement;
  if (patch.path !== undefined) return { ...requirement, path: patch.path };
  return { ...requirement, version: `${requirement.version} => ${patch.version}` };
}

/** `exclude` takes folders with all below them, and yields to a member that is named with no wildcard. */
function memberGlobs(workspace: JsonObject): string[] {
  const members = stringsIn(workspace.members);
  const excluded = stringsIn(workspace.exclude).flatMap((path) => [`!${path}`, `!${joinPath(path, "**")}`]);
  return [...members, ...excluded, ...members.filter((glob) => !hasWildcard(glob))];
}

export function readCargoToml(bytes: Uint8Array, source: ManifestSource): Manifest {
  const toml = parseToml(bytes);
  const own = { path: source.path, folder: source.folder, content: toml };
  const root = workspaceRootOf(own, source) ?? own;
  const shared = asTable(asTable(root.content.workspace).dependencies);
  const resolved = (alias: string, written: unknown): Requirement => {
    const isInherited = asTable(written).workspace === true;
    const entry = isInherited ? shared[alias] : written;
    if (entry === undefined) source.unresolved.add(`the version of ${alias}`);
    const { git, registry } = asTable(entry);
    const origin = nonEmptyText(git ?? registry) ?? "crates-io";
    return withPatch(requirementOf(alias, entry, isInherited ? root : own, source), origin, root, source);
  };
  return {
    runtime: "rust",
    ecosystem: "cargo",
    name: nonEmptyText(asTable(toml.package).name),
    requirements: [toml, ...Object.values(asTable(toml.target))].flatMap((section) =>
      Object.entries(SCOPES).flatMap(([key, scope]) =>
        Object.entries(asTable(asTable(section)[key])).map(([alias, entry]) => ({ ...resolved(alias, entry), scope }))
      )
    ),
    members: toml.workspace ? memberGlobs(asTable(toml.workspace)) : undefined,
  };
}
