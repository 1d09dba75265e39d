import type { Requirement } from "./manifest.ts";

const PEP_508 = /^([A-Za-z0-9][\w.-]*)\s*(?:\[([^\]]*)\]\s*)?((?:[<>@;(]|[=!~]=).*)?$/s;
/** The ways in which PDM and Hatch write the project's own folder in a URL. */
const PROJECT_ROOT = /^(?:file:\/\/\/\$\{PROJECT_ROOT\}|\{root:uri\})/;
const ARCHIVE = /\.(?:whl|zip|tgz|tar\.\w+)$/;

/** PEP 503: `Foo_Bar` and `foo-bar` are one package. */
export function pythonName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** The path in a location, without its extras, fragment and marker. Undefined for a place on the network. */
function localPathOf(location: string): string | undefined {
  const path = location.replace(PROJECT_ROOT, ".").replace(/^file:(?:\/\/)?/, "").replace(/[[#;].*/s, "").trim();
  return /^[\w+]{2,}(?::\/\/|@)/.test(path) ? undefined : path;
}

/**
 * A PEP 508 line, or the bare path or URL that pip also takes. Undefined for anything else.
 * The marker stays with the version, because one package may be listed once per marker.
 */
export function pythonRequirement(line: string, scope: string): Requirement | undefined {
  const target = line.trim().replace(/^(?:-e|--editable)[\s=]*/, "");
  const common = { ecosystem: "pypi", scope };
  const [, name, extraList = "", rest = ""] = PEP_508.exec(target) ?? [];
  if (name && !ARCHIVE.test(name)) {
    const version = rest.replace(/^@\s*/, "");
    const external = rest.startsWith("@");
    const path = external ? localPathOf(version) : undefined;
    const extras = extraList.match(/[\w.-]+/g) ?? [];
    return { ...common, name: pythonName(name), version, external, path, extras };
  }
  if (!/^\.|^(?!-)[^\s=/\\]*[/\\]|^file:/.test(target) && !ARCHIVE.test(target)) return undefined;
  const egg = /[#&]egg=([\w.-]+)/.exec(target)?.[1];
  const path = localPathOf(target);
  return { ...common, name: egg ? pythonName(egg) : target, version: path ? "" : target, path, external: true };
}
