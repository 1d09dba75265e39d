import { parseJsonc } from "../../../platform/jsonc.ts";
import { asTable, type Manifest, nonEmptyText, type Requirement, requireTable, stringsIn } from "./manifest.ts";
import { rebasedPath } from "./paths.ts";
import type { ManifestSource } from "./source.ts";

function requirementOf(alias: string, specifier: string): Requirement {
  const [, ecosystem, name, version = ""] = /^(npm|jsr):\/?((?:@[^@/]+\/)?[^@/]+)(?:@([^/]+))?/.exec(specifier) ?? [];
  if (ecosystem && name) return { ecosystem, name, scope: "runtime", version };
  const path = specifier.startsWith(".") ? specifier : undefined;
  return { ecosystem: path ? "path" : "url", name: alias, scope: "runtime", version: specifier, path };
}

function requirementsIn(importMap: unknown): Requirement[] {
  const { imports, scopes } = asTable(importMap);
  return [imports, ...Object.values(asTable(scopes))].flatMap((table) =>
    Object.entries(asTable(table)).map(([alias, target]) => requirementOf(alias, nonEmptyText(target) ?? ""))
  );
}

function requirementsInFile(written: string, source: ManifestSource): Requirement[] {
  const file = source.include(source.folder, written, parseJsonc);
  if (!file) return [];
  return requirementsIn(file.content).map((one) => (
    { ...one, path: one.path && rebasedPath(one.path, file.folder, source.folder) }
  ));
}

export function readDenoJson(bytes: Uint8Array, source: ManifestSource): Manifest {
  const json = requireTable(parseJsonc(bytes));
  // Deno ignores `importMap` beside a map that is written in place.
  const mapFile = json.imports || json.scopes ? undefined : nonEmptyText(json.importMap);
  return {
    runtime: "deno",
    ecosystem: "jsr",
    name: nonEmptyText(json.name),
    requirements: mapFile ? requirementsInFile(mapFile, source) : requirementsIn(json),
    members: json.workspace ? stringsIn(asTable(json.workspace).members ?? json.workspace) : undefined,
  };
}
