import type { JsonObject } from "../../../platform/json.ts";
import { asList, asTable, nonEmptyText, type Requirement, stringsIn } from "./manifest.ts";
import { isMemberPath } from "./members.ts";
import { pathBetween, rebasedPath } from "./paths.ts";
import { pythonName } from "./python_requirement.ts";
import type { ManifestSource } from "./source.ts";
import { parseToml } from "./toml.ts";

/** The address and the revision in a table of Poetry or uv. Empty if the package comes from an index or a path. */
export function remotePinOf({ git, url, rev, tag, branch }: JsonObject): string {
  return stringsIn([git, url, rev, tag, branch]).join(" ");
}

export function uvSettingsOf(toml: Record<string, unknown>): JsonObject {
  return asTable(asTable(toml.tool).uv);
}

export function uvMemberGlobs(uv: JsonObject): string[] | undefined {
  if (!uv.workspace) return undefined;
  const { members, exclude } = asTable(uv.workspace);
  return [...stringsIn(members), ...stringsIn(exclude).map((glob) => `!${glob}`)];
}

/** The entries of `[tool.uv.sources]` by package. A member inherits those of its workspace, and may override them. */
function uvSourcesOf(uv: JsonObject, source: ManifestSource): Map<string, { folder: string; entries: unknown }> {
  const root = source.nearest("pyproject.toml", parseToml, (toml) => uvSettingsOf(toml).workspace);
  const holders = [{ folder: source.folder, settings: uv }];
  if (root) {
    const settings = uvSettingsOf(root.content);
    const isMember = isMemberPath(pathBetween(root.folder, source.folder), uvMemberGlobs(settings) ?? [], "pypi");
    if (isMember) holders.unshift({ folder: root.folder, settings });
  }
  return new Map(
    holders.flatMap(({ folder, settings }) =>
      Object.entries(asTable(settings.sources)).map(([name, entries]) =>
        [pythonName(name), { folder, entries }] as const
      )
    ),
  );
}

/** Says where uv takes each requirement from. One with several sources, each under a marker, is listed once for each. */
export function withUvSources(requirements: Requirement[], uv: JsonObject, source: ManifestSource): Requirement[] {
  const sources = uvSourcesOf(uv, source);
  return requirements.flatMap((requirement) => {
    const found = sources.get(requirement.name);
    if (!found || asList(found.entries).length === 0) return [requirement];
    return asList(found.entries).map(asTable).map((entry): Requirement => {
      const path = nonEmptyText(entry.path);
      if (path) return { ...requirement, path: rebasedPath(path, found.folder, source.folder) };
      const version = [requirement.version, remotePinOf(entry)].filter(Boolean).join(" => ");
      return { ...requirement, version, external: entry.workspace !== true };
    });
  });
}
