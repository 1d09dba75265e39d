import { parseJsonc } from "../../../platform/jsonc.ts";
import { asTable, type Manifest, nonEmptyText, type Requirement, requireTable, stringsIn } from "./manifest.ts";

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
    name: nonEmptyText(json.name),
    requirements: Object.entries(SCOPES).flatMap(([key, scope]) =>
      Object.entries(asTable(json[key])).map(([name, version]) =>
        requirementOf(name, nonEmptyText(version) ?? "", scope)
      )
    ),
    members: json.workspaces ? stringsIn(asTable(json.workspaces).packages ?? json.workspaces) : undefined,
  };
}
