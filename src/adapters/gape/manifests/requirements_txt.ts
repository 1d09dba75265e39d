import { posix } from "node:path";
import { decodeText } from "../../../platform/text.ts";
import type { Manifest, Requirement } from "./manifest.ts";
import { pythonRequirement } from "./python_requirement.ts";
import type { ManifestSource, ParsedFile } from "./source.ts";

const INCLUDE = /(?:^|\s)(?:-(r|c)\s*|--(r)equirement[\s=]+|--(c)onstraint[\s=]+)("[^"]+"|'[^']+'|\S+)/;
/** An option such as `--index-url`, which names no package. */
const SETTING = /^-(?!e|-editable)/;
const MAX_CONSTRAINTS_PER_PACKAGE = 16;

interface Listing {
  required: Requirement[];
  constraints: Requirement[];
  /** Each file is read once as requirements and once as constraints, which ends a cycle. */
  visited: Set<string>;
}

/** The lines with no comments, and with continued lines joined. */
function parseLines(bytes: Uint8Array): string[] {
  const text = decodeText(bytes).replace(/\r\n?/g, "\n").replace(/^[ \t]*#.*/gm, "").replace(/\\(?:\n|$)/g, "");
  return text.split("\n").map((line) => line.replace(/\s#.*/, "").trim()).filter(Boolean);
}

function collect(file: ParsedFile<string[]>, isConstraint: boolean, listing: Listing, source: ManifestSource): void {
  const key = `${isConstraint} ${file.path}`;
  if (listing.visited.has(key)) return;
  listing.visited.add(key);
  for (const line of file.content) {
    const [, short, , constraint, written] = INCLUDE.exec(SETTING.test(line) ? line : "") ?? [];
    if (written) {
      const included = source.include(file.folder, written.replace(/^["']|["']$/g, ""), parseLines);
      if (included) collect(included, (short ?? constraint) === "c", listing, source);
    } else if (!SETTING.test(line)) {
      // Options such as `--hash` may follow the requirement.
      const requirement = pythonRequirement(line.replace(/\s-[-C].*/, ""), "runtime");
      if (requirement) (isConstraint ? listing.constraints : listing.required).push(requirement);
      else source.unresolved.add(`a line of ${file.path} that is no requirement`);
    }
  }
}

function rangeAndMarkerOf({ version }: Requirement): [range: string, marker: string] {
  const [range = "", marker = ""] = version.split(";");
  return [range.trim(), marker.trim()];
}

function joinDistinct(parts: string[], separator: string): string {
  return [...new Set(parts.filter(Boolean))].join(separator);
}

/** `and` binds more tightly than `or`. */
function bothMarkers(first: string, second: string): string {
  if (!first || !second) return first || second;
  return [first, second].map((marker) => /\bor\b/.test(marker) ? `(${marker})` : marker).join(" and ");
}

/**
 * A constraint narrows the version of a package that is required, and requires nothing itself.
 * All that have no marker, or the package's own, apply together. It is listed once more for each marker of the others.
 */
function constrained(requirement: Requirement, constraints: Requirement[], source: ManifestSource): Requirement[] {
  if (constraints.length === 0 || requirement.external) return [requirement];
  if (constraints.length > MAX_CONSTRAINTS_PER_PACKAGE) {
    source.unresolved.add(`the constraints on ${requirement.name}`);
    return [requirement];
  }
  const [ownRange, ownMarker] = rangeAndMarkerOf(requirement);
  const parts = constraints.map(rangeAndMarkerOf).map(([range, marker]) => ({
    range,
    marker: marker === ownMarker ? "" : marker,
  }));
  return [...new Set(["", ...parts.map(({ marker }) => marker)])].map((marker) => {
    const ranges = parts.filter((part) => part.marker === "" || part.marker === marker).map(({ range }) => range);
    const condition = bothMarkers(ownMarker, marker);
    return { ...requirement, version: joinDistinct([ownRange, ...ranges], ",") + (condition && `; ${condition}`) };
  });
}

function requirementsIn(file: ParsedFile<string[]>, scope: string, source: ManifestSource): Requirement[] {
  const listing: Listing = { required: [], constraints: [], visited: new Set() };
  collect(file, false, listing, source);
  const constraints = Map.groupBy(listing.constraints, ({ name }) => name);
  return listing.required.flatMap((one) => constrained({ ...one, scope }, constraints.get(one.name) ?? [], source));
}

/** The requirements in a file that another kind of manifest names. */
export function requirementsInFile(written: string, scope: string, source: ManifestSource): Requirement[] {
  const file = source.include(source.folder, written, parseLines);
  return file ? requirementsIn(file, scope, source) : [];
}

export function readRequirementsTxt(bytes: Uint8Array, source: ManifestSource): Manifest {
  // `requirements-dev.txt`, `dev-requirements.txt` and `requirements/dev.txt` all list the group `dev`.
  const group = posix.parse(source.fileName).name.replace(/[-_.]?requirements[-_.]?/, "");
  const file = { path: source.path, folder: source.folder, content: parseLines(bytes) };
  const requirements = requirementsIn(file, group ? `group:${group}` : "runtime", source);
  return { runtime: "python", ecosystem: "pypi", requirements };
}
