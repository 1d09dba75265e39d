import { parse } from "smol-toml";
import { decodeText } from "../../../platform/text.ts";
import { type Manifest, type Requirement, strings, table, word } from "./manifest.ts";

const SCOPES = { "dependencies": "runtime", "dev-dependencies": "dev", "build-dependencies": "build" };

function requirementsIn(dependencies: unknown, scope: string, keepAlias: boolean = false): Requirement[] {
  return Object.entries(table(dependencies)).map(([alias, value]) => {
    const detail = table(value);
    return {
      ecosystem: "cargo",
      name: keepAlias ? alias : word(detail.package) ?? alias,
      scope,
      version: word(value) ?? word(detail.version) ??
        strings([detail.git, detail.rev, detail.tag, detail.branch]).join(" "),
      path: word(detail.path),
      inherited: detail.workspace === true,
      // Cargo takes a sibling only by path.
      external: true,
    };
  });
}

export function readCargoToml(bytes: Uint8Array): Manifest {
  const toml = parse(decodeText(bytes));
  const workspace = table(toml.workspace);
  const excluded = strings(workspace.exclude).map((path) => `!${path}`);
  return {
    runtime: "rust",
    ecosystem: "cargo",
    name: word(table(toml.package).name),
    requirements: [toml, ...Object.values(table(toml.target))].flatMap((section) =>
      Object.entries(SCOPES).flatMap(([key, scope]) => requirementsIn(table(section)[key], scope))
    ),
    members: toml.workspace ? [...strings(workspace.members), ...excluded] : undefined,
    shared: toml.workspace ? requirementsIn(workspace.dependencies, "workspace", true) : undefined,
  };
}
