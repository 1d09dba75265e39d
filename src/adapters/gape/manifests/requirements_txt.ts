import { posix } from "node:path";
import { decodeText } from "../../../platform/text.ts";
import type { Manifest, Requirement } from "./manifest.ts";
import { pythonRequirement } from "./python_requirement.ts";
import type { ManifestSource, ParsedFile } from "./source.ts";

const INCLUDE = /^(?:-(r|c)\s*|--(r)equirement[\s=]+|--(c)onstraint[\s=]+)["']?([^"']+)/;
/** An option such as `--index-url`, which names no package. */
const SETTING = /^-(?!e|-editable)/;

interface Listing {
  required: Requirement[];
  constraints: Requirement[];
  /** Each file is read once as requirements and once as constraints, which ends a cycle. */
  visited: Set<string>;
}

/** The lines with no comments, and with continued lines joined. */
function parseLines(bytes: Uint8Array): string[] {
  const text = decodeText(bytes).replace(/\r\n?/g, "\n").replace(/^[ \t]*#.*/gm, "").replaceAll("\\\n", "");
  return text.split("\n").map((line) => line.replace(/\s#.*/, "").trim()).filter(Boolean);
}

function collect(file: ParsedFile<string[]>, isConstraint: boolean, listing: Listing, source: ManifestSource): void {
  const key = `${isConstraint} ${file.path}`;
  if (listing.visited.has(key)) return;
  listing.visited.add(key);
  for (const line of file.content) {
    const [, short, , constraint, written] = INCLUDE.exec(line) ?? [];
    if (written) {
      const included = source.include(file.folder, written, parseLines);
      if (included) collect(included, (short ?? constraint) === "c", listing, source);
    } else if (!SETTING.test(line)) {
      // Options such as `--hash` may follow the requirement.
      const requirement = pythonRequirement(line.replace(/\s--.*/, ""), "runtime");
      if (requirement) (isConstraint ? listing.constraints : listing.required).push(requirement);
      else source.unresolved.add(`a line of ${file.path} that is no requirement`);
    }
  }
}

/** A constraint narrows the version of a package that is required, and requires nothing itself. */
function constrained(requirement: Requirement, constraints: Requirement[] = []): Requirement[] {
  if (constraints.length === 0 || requirement.external) return [requirement];
  return constraints.map((constraint) => {
    const parts = [requirement, constraint].map(({ version }) => version.split(";").map((part) => part.trim()));
    const ranges = new Set(parts.map(([range]) => range).filter(Boolean));
    const markers = new Set(parts.map(([, marker]) => marker).filter(Boolean));
    const condition = markers.size > 0 ? `; ${[...markers].join(" and ")}` : "";
    return { ...requirement, version: [...ranges].join(",") + condition };
  });
}

function requirementsIn(file: ParsedFile<string[]>, scope: string, source: ManifestSource): Requirement[] {
  const listing: Listing = { required: [], constraints: [], visited: new Set() };
  collect(file, false, listing, source);
  const constraints = Map.groupBy(listing.constraints, ({ name }) => name);
  return listing.required.flatMap((one) => constrained({ ...one, scope }, constraints.get(one.name)));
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
