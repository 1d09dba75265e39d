// Whether a project's settings name a least amount of coverage, so that a run with every test passing can still fail.
import { join } from "node:path";
import { MAX_DOCUMENT_BYTES, readBounded } from "../../platform/files.ts";
import { decodeText } from "../../platform/text.ts";

const SETTINGS =
  /(^|\/)((jest|vite|vitest)\.config\.\w+|package\.json|pyproject\.toml|setup\.cfg|(pytest|tox)\.ini|\.coveragerc)$/;
const THRESHOLD = /coverageThreshold|\bthresholds\b|fail[-_]under/;
const MAX_FILES = 100;

/** `paths` are the project's files, relative to its root. Settings that cannot be read may require some. */
export function requiresCoverage(root: string, paths: Iterable<string>): boolean {
  const settings = [...paths].filter((path) => SETTINGS.test(path));
  return settings.length > MAX_FILES || settings.some((path) => {
    try {
      return THRESHOLD.test(decodeText(readBounded(join(root, path), MAX_DOCUMENT_BYTES, "SOURCE_UNAVAILABLE")));
    } catch {
      return true;
    }
  });
}
