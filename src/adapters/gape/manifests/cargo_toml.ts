import { asTable, type Manifest, nonEmptyText, type Requirement, stringsIn } from "./manifest.ts";
import { parseToml } from "./toml.ts";

const SCOPES = { "dependencies": "runtime", "dev-dependencies": "dev", "build-dependencies": "build" };

function requirementsIn(dependencies: unknown, scope: string, keepAlias: boolean = false): Requirement[] {
  return Object.entries(asTable(dependencies)).map(([alias, value]) => {
    const detail = asTable(value);
    return {
      ecosystem: "cargo",
      name: keepAlias ? alias : nonEmptyText(detail.package) ?? alias,
      scope,
      version: nonEmptyText(value) ?? nonEmptyText(detail.version) ??
        stringsIn([detail.git, detail.rev, detail.tag, detail.branch]).join(" "),
      path: nonEmptyText(detail.path),
      inherited: detail.workspace === true,
      // Cargo takes a sibling only by path.
      external: true,
    };
  });
}

export function readCargoToml(bytes: Uint8Array): Manifest {
  const toml = parseToml(bytes);
  const workspace = asTable(toml.workspace);
  const excluded = stringsIn(workspace.exclude).map((path) => `!${path}`);
  return {
    runtime: "rust",
    ecosystem: "cargo",
    name: nonEmptyText(asTable(toml.package).name),
    requirements: [toml, ...Object.values(asTable(toml.target))].flatMap((section) =>
      Object.entries(SCOPES).flatMap(([key, scope]) => requirementsIn(asTable(section)[key], scope))
    ),
    members: toml.workspace ? [...stringsIn(workspace.members), ...excluded] : undefined,
    shared: toml.workspace ? requirementsIn(workspace.dependencies, "workspace", true) : undefined,
  };
}
