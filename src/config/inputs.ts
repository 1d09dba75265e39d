import { join, win32 } from "node:path";
import { sha256 } from "../platform/digest.ts";
import { readBounded, statIfPresent } from "../platform/files.ts";
import { isInside } from "../platform/paths.ts";
import { requirePrivateFile } from "../platform/private_files.ts";
import { IS_WINDOWS } from "../platform/program.ts";
import { Refusal } from "../platform/refusal.ts";
import type { RegisteredInput } from "./registration.ts";

function staysBelowItsRoot(relativePath: string): boolean {
  // Windows' rule for absolute paths covers Unix's too.
  if (win32.isAbsolute(relativePath)) return false;
  // On Windows a colon names a drive, or a hidden stream of a file.
  if (IS_WINDOWS && relativePath.includes(":")) return false;
  return !relativePath.split(/[\\/]/).includes("..");
}

function realPathInside(root: string, relativePath: string): string {
  if (!staysBelowItsRoot(relativePath)) {
    throw new Refusal("INPUT_PATH_DENY", `${relativePath} is not a path below the workspace`);
  }
  const path = join(root, relativePath);
  if (!statIfPresent(path)) return path;
  const real = Deno.realPathSync(path);
  if (isInside(Deno.realPathSync(root), real)) return real;
  throw new Refusal("INPUT_PATH_DENY", `${relativePath} leaves the workspace through a link`);
}

/** Reads an input once. The bytes returned are the bytes that were hashed. */
export function readInput(root: string, input: RegisteredInput): Uint8Array {
  const path = realPathInside(root, input.relative_path);
  const bytes = readBounded(path, input.maximum_bytes, "INPUT_DIGEST_DRIFT", "INPUT_TOO_LARGE");
  requirePrivateFile(path);
  const expected = input.sha256;
  const actual = sha256(bytes);
  if (expected === actual) return bytes;
  const message = `SHA-256 of ${input.relative_path}: expected ${expected}, actual ${actual}`;
  throw new Refusal("INPUT_DIGEST_DRIFT", message, { expected, actual });
}
