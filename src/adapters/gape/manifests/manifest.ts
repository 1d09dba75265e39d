import { isObject, type JsonObject } from "../../../platform/json.ts";
import type { Dependency } from "../format.ts";

export interface Requirement extends Dependency {
  /** Where the dependency lies, relative to the manifest. */
  path?: string;
  /** The workspace's manifest gives the version and the path. */
  inherited?: boolean;
  /** It comes from a registry or a URL, even if a sibling has its name. */
  external?: boolean;
}

export interface Service {
  name: string;
  image?: Dependency;
  buildContext?: string;
  dependsOn: string[];
}

export interface Manifest {
  runtime: string;
  ecosystem: string;
  name?: string;
  requirements: Requirement[];
  /** Globs of member folders, relative to the manifest. Present at the root of a workspace. */
  members?: string[];
  /** What members may inherit. */
  shared?: Requirement[];
  services?: Service[];
}

export interface PlacedManifest extends Manifest {
  path: string;
  folder: string;
}

export function table(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function requireTable(value: unknown): JsonObject {
  if (!isObject(value)) throw new SyntaxError("not a table");
  return value;
}

/** XML gives one child bare and several as an array. */
export function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

export function strings(value: unknown): string[] {
  return list(value).filter((item) => typeof item === "string");
}

export function word(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}
