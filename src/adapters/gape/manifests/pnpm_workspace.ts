import { asTable, type Manifest, type Requirement, stringsIn } from "./manifest.ts";
import { parseYaml } from "./yaml.ts";

export function readPnpmWorkspace(bytes: Uint8Array): Manifest {
  const yaml = asTable(parseYaml(bytes));
  const catalogs = Object.entries({ default: yaml.catalog, ...asTable(yaml.catalogs) });
  // Members give their version only as "catalog:", so a change of version shows only if the catalog is listed too.
  const requirements = catalogs.flatMap(([catalog, versions]): Requirement[] =>
    Object.entries(asTable(versions)).map(([name, version]) => (
      { ecosystem: "npm", name, scope: `catalog:${catalog}`, version: String(version), external: true }
    ))
  );
  return { runtime: "node", ecosystem: "npm", requirements, members: stringsIn(yaml.packages) };
}
