import type { JsonObject } from "../../../platform/json.ts";
import { parseJsonc } from "../../../platform/jsonc.ts";
import { decodeText } from "../../../platform/text.ts";
import { asTable, type Manifest, nonEmptyText, type Requirement, requireTable, stringsIn } from "./manifest.ts";
import { catalogPins, catalogsIn, npmRequirement, pinsIn } from "./npm_specifier.ts";
import { joinPath } from "./paths.ts";
import { parseYamlSettings } from "./pnpm_workspace.ts";
import type { ManifestSource } from "./source.ts";

const SCOPES = {
  dependencies: "runtime",
  devDependencies: "dev",
  peerDependencies: "peer",
  optionalDependencies: "optional",
};

function parsePackageJson(bytes: Uint8Array): JsonObject {
  return requireTable(parseJsonc(bytes));
}

/** Bun takes its catalogs from inside `workspaces`, or from beside it. */
function bunSettings(json: JsonObject): JsonObject {
  return { catalog: json.catalog, catalogs: json.catalogs, ...asTable(json.workspaces) };
}

function catalogEntry(catalog: string, name: string, source: ManifestSource): string | undefined {
  const holders = [
    source.nearest("pnpm-workspace.yaml", parseYamlSettings)?.content,
    bunSettings(source.nearest("package.json", parsePackageJson, ({ workspaces }) => workspaces)?.content ?? {}),
    source.nearest(".yarnrc.yml", parseYamlSettings)?.content,
  ];
  return stringsIn(holders.map((settings = {}) => asTable(catalogsIn(settings)[catalog])[name]))[0];
}

/**
 * Since version 9, pnpm takes a plain range from the registry even if a member has that name, unless it is told to
 * link. Returns a test for the names that it does link; undefined where a plain range may always link.
 */
function pnpmLinkRule(source: ManifestSource): ((name: string) => boolean) | undefined {
  const workspace = source.nearest("pnpm-workspace.yaml", parseYamlSettings);
  if (!workspace) return undefined;
  const root = source.tree.parse(joinPath(workspace.folder, "package.json"), parsePackageJson)?.content ?? {};
  const npmrc = source.tree.parse(joinPath(workspace.folder, ".npmrc"), decodeText)?.content ?? "";
  const majorVersion = Number(/^pnpm@(\d+)/.exec(nonEmptyText(root.packageManager) ?? "")?.[1] ?? 0);
  const setting = workspace.content.linkWorkspacePackages ?? /^link-workspace-packages *= *(\w+)/m.exec(npmrc)?.[1];
  if (setting === undefined ? majorVersion < 9 : setting !== "false") return undefined;
  const tables = [root.resolutions, asTable(root.pnpm).overrides, workspace.content.overrides];
  return (name) => stringsIn(tables.map((table) => asTable(table)[name])).some((one) => /^(workspace|link):/.test(one));
}

export function readPackageJson(bytes: Uint8Array, source: ManifestSource): Manifest {
  const json = parsePackageJson(bytes);
  const isLinked = pnpmLinkRule(source);
  const requirementOf = (key: string, written: string, scope: string): Requirement => {
    const catalog = /^catalog:(.*)/.exec(written)?.[1]?.trim();
    const specifier = catalog === undefined ? written : catalogEntry(catalog || "default", key, source);
    if (specifier === undefined) source.unresolved.add(`the version of ${key}`);
    const requirement = npmRequirement(key, specifier ?? written, scope);
    if (!isLinked || requirement.version.startsWith("workspace:")) return requirement;
    return { ...requirement, external: !isLinked(key) };
  };
  return {
    runtime: "node",
    ecosystem: "npm",
    name: nonEmptyText(json.name),
    requirements: [
      ...Object.entries(SCOPES).flatMap(([table, scope]) =>
        Object.entries(asTable(json[table])).map(([key, value]) => requirementOf(key, nonEmptyText(value) ?? "", scope))
      ),
      ...catalogPins(bunSettings(json)),
      ...[json.overrides, json.resolutions, asTable(json.pnpm).overrides].flatMap((table) => pinsIn(table, "override")),
    ],
    members: json.workspaces ? stringsIn(asTable(json.workspaces).packages ?? json.workspaces) : undefined,
  };
}
