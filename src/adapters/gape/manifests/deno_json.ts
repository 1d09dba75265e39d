import { parseJsonc } from "../../../platform/jsonc.ts";
import { asTable, type Manifest, nonEmptyText, type Requirement, requireTable, stringsIn } from "./manifest.ts";

function requirementOf(alias: string, specifier: string): Requirement {
  const [, ecosystem, name, version = ""] = /^(npm|jsr):\/?(@?[^@/]+(?:\/[^@/]+)?)(?:@([^/]+))?/.exec(specifier) ?? [];
  if (ecosystem && name) return { ecosystem, name, scope: "runtime", version };
  const path = specifier.startsWith(".") ? specifier : undefined;
  return { ecosystem: path ? "path" : "url", name: alias, scope: "runtime", version: specifier, path };
}

export function readDenoJson(bytes: Uint8Array): Manifest {
  const json = requireTable(parseJsonc(bytes));
  return {
    runtime: "deno",
    ecosystem: "jsr",
    name: nonEmptyText(json.name),
    requirements: Object.entries(asTable(json.imports)).map(([alias, target]) =>
      requirementOf(alias, nonEmptyText(target) ?? "")
    ),
    members: json.workspace ? stringsIn(asTable(json.workspace).members ?? json.workspace) : undefined,
  };
}
