import { parseJsonc } from "../../../platform/jsonc.ts";
import { type Manifest, type Requirement, requireTable, strings, table, word } from "./manifest.ts";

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
    name: word(json.name),
    requirements: Object.entries(table(json.imports)).map(([alias, target]) =>
      requirementOf(alias, word(target) ?? "")
    ),
    members: json.workspace ? strings(table(json.workspace).members ?? json.workspace) : undefined,
  };
}
