import { parseJsonc } from "../../../platform/jsonc.ts";
import { type Manifest, type Requirement, requireTable, strings, table, word } from "./manifest.ts";

const SCOPES = {
  dependencies: "runtime",
  devDependencies: "dev",
  peerDependencies: "peer",
  optionalDependencies: "optional",
};

function requirementOf(name: string, version: string, scope: string): Requirement {
  const path = /^(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?\/))(.+)/.exec(version)?.[1];
  return { ecosystem: "npm", name, scope, version, path, external: /^(?:npm|git|github|https?)[:+]/.test(version) };
}

export function readPackageJson(bytes: Uint8Array): Manifest {
  const json = requireTable(parseJsonc(bytes));
  return {
    runtime: "node",
    ecosystem: "npm",
    name: word(json.name),
    requirements: Object.entries(SCOPES).flatMap(([key, scope]) =>
      Object.entries(table(json[key])).map(([name, version]) => requirementOf(name, word(version) ?? "", scope))
    ),
    members: json.workspaces ? strings(table(json.workspaces).packages ?? json.workspaces) : undefined,
  };
}
