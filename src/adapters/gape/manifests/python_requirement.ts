import type { Requirement } from "./manifest.ts";

/** PEP 503: `Foo_Bar` and `foo-bar` are one package. */
export function pythonName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** A PEP 508 line. The marker stays with the version, because one package may be listed once per marker. */
export function pythonRequirement(line: string, scope: string): Requirement[] {
  const [, name, rest = ""] = /^([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*([<>=!~@;(].*)?$/.exec(line.trim()) ?? [];
  if (!name) return [];
  const version = rest.replace(/^@\s*/, "");
  return [{ ecosystem: "pypi", name: pythonName(name), scope, version, external: rest.startsWith("@") }];
}
