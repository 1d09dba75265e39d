import { type Manifest, type Requirement, strings, table } from "./manifest.ts";
import { parseYaml } from "./yaml.ts";

export function readPnpmWorkspace(bytes: Uint8Array): Manifest {
  const yaml = table(parseYaml(bytes));
  const catalogs = Object.entries({ default: yaml.catalog, ...table(yaml.catalogs) });
  // Listed here, or a new version in a catalog would show nowhere: members say only "catalog:".
  const requirements = catalogs.flatMap(([catalog, versions]): Requirement[] =>
    Object.entries(table(versions)).map(([name, version]) => (
      { ecosystem: "npm", name, scope: `catalog:${catalog}`, version: String(version), external: true }
    ))
  );
  return { runtime: "node", ecosystem: "npm", requirements, members: strings(yaml.packages) };
}
