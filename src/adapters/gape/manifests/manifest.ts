import { isObject, type JsonObject } from "../../../platform/json.ts";

/** What a snapshot keeps of a requirement. */
export interface Dependency {
  ecosystem: string;
  name: string;
  scope: string;
  version: string;
}

export interface Requirement extends Dependency {
  /** Where the dependency lies, relative to the manifest. */
  path?: string;
  /** The extras of a Python package that are asked for. */
  extras?: string[];
  /** It comes from a registry or a URL, even if a sibling has its name. */
  external?: boolean;
}

export interface Service {
  name: string;
  image?: Dependency;
  buildContext?: string;
  dependsOn: string[];
  /** It is included from a Compose file that is a manifest itself, so it belongs to that file's folder. */
  homeFolder?: string;
}

export interface Manifest {
  runtime: string;
  ecosystem: string;
  name?: string;
  requirements: Requirement[];
  /**
   * Globs of member folders, relative to the manifest. Present at the root of a workspace.
   * One that starts with `!` excludes, and the last that matches decides.
   */
  members?: string[];
  services?: Service[];
  /** The Compose files whose services are merged into `services`. */
  merged?: string[];
}

/** A manifest is past a limit. The message quotes nothing of the file, so a warning may show it. */
export class LimitError extends SyntaxError {}

export interface PlacedManifest extends Manifest {
  path: string;
  /** The folder of its component. */
  folder: string;
  /** What its reader could not resolve. */
  unresolved: string[];
}

/** A manifest may hold anything anywhere, so a value of the wrong type is read as an empty one. */
export function asTable(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function requireTable(value: unknown): JsonObject {
  if (!isObject(value)) throw new SyntaxError("not a table");
  return value;
}

/** A lone value becomes a list of one, because the XML parser gives an array only for repeated elements. */
export function asList(value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

export function stringsIn(value: unknown): string[] {
  return asList(value).filter((item) => typeof item === "string");
}

export function nonEmptyText(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}
