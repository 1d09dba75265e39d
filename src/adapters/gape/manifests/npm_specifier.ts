import { isObject, type JsonObject, stringOf } from "../../../platform/json.ts";
import { asTable, type Requirement } from "./manifest.ts";

const ALIAS = /^(npm|jsr|workspace):((?:@[^@/]+\/)?[A-Za-z0-9_][^@/]*|@[^@/]+\/[^@/]+)(?:@(.*))?$/;
const PATH = /^(?:file:|link:|portal:|workspace:(?=\.|[^@]*\/)|(?=\.\.?(?:\/|$)))(.+)/;

/** `npm:1.2` and `workspace:x` give a range where an alias gives a name. */
function looksLikeRange(text: string): boolean {
  return /^(?:v?\d+|[xX])(?:$|[.\s])/.test(text);
}

/** One entry of a dependency table. An alias is a local name, so the package that it stands for is recorded. */
export function npmRequirement(key: string, specifier: string, scope: string): Requirement {
  const [, protocol, name, range] = ALIAS.exec(specifier) ?? [];
  if (protocol && name && (range !== undefined || !looksLikeRange(name))) {
    if (protocol === "workspace") return { ecosystem: "npm", name, scope, version: `workspace:${range ?? "*"}` };
    return { ecosystem: protocol, name, scope, version: range ?? "", external: true };
  }
  // A range holds no colon and no slash. What does is a URL, a repository or another protocol.
  const external = /[:/]/.test(specifier) && !specifier.startsWith("workspace:");
  return { ecosystem: "npm", name: key, scope, version: specifier, path: PATH.exec(specifier)?.[1], external };
}

/** The catalogs of pnpm, Bun or Yarn, by name. */
export function catalogsIn(settings: JsonObject): JsonObject {
  return { default: settings.catalog, ...asTable(settings.catalogs) };
}

/** Entries that pin a version without requiring the package. npm nests those that apply only below another. */
export function pinsIn(table: unknown, scope: string, parent: string = ""): Requirement[] {
  return Object.entries(asTable(table)).flatMap(([key, version]) => {
    const name = key === "." ? parent : [parent, key].filter(Boolean).join(">");
    if (isObject(version)) return pinsIn(version, scope, name);
    return [{ ecosystem: "npm", name, scope, version: stringOf(version), external: true }];
  });
}

export function catalogPins(settings: JsonObject): Requirement[] {
  return Object.entries(catalogsIn(settings)).flatMap(([catalog, versions]) => pinsIn(versions, `catalog:${catalog}`));
}
