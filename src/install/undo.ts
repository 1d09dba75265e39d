import { dirname, join } from "node:path";
import { filesBelow, statIfPresent } from "../platform/files.ts";
import { replacePrivateFile } from "../platform/private_files.ts";
import { replaceDirectory } from "./replacing.ts";

/** A link that leads nowhere is there too, and is somebody's. */
function isAbsent(path: string): boolean {
  try {
    Deno.lstatSync(path);
    return false;
  } catch (error) {
    return error instanceof Deno.errors.NotFound;
  }
}

/** Is told of each path before it is written, so that work which fails part of the way can be taken back. */
export class Undo {
  #steps: (() => void)[] = [];

  /** The folder and its missing parents go only if they are empty by then: another process may have used them. */
  beforeMakingFolder(path: string): void {
    if (!isAbsent(path) || dirname(path) === path) return;
    this.beforeMakingFolder(dirname(path));
    this.#steps.push(() => Deno.removeSync(path));
  }

  /** For a file or a whole folder that is written only if it is absent. */
  beforeCreating(path: string): void {
    if (!isAbsent(path)) return;
    this.beforeMakingFolder(dirname(path));
    this.afterCreating(path);
  }

  afterCreating(path: string): void {
    this.#steps.push(() => Deno.removeSync(path, { recursive: true }));
  }

  /** For a small file or folder, whose content is kept in memory. */
  beforeReplacing(path: string): void {
    const info = statIfPresent(path);
    if (!info) return this.beforeCreating(path);
    if (info.isDirectory) {
      const files = Object.fromEntries(filesBelow(path).map((name) => [name, Deno.readFileSync(join(path, name))]));
      this.#steps.push(() => replaceDirectory(path, files));
    } else {
      const content = Deno.readFileSync(path);
      this.#steps.push(() => replacePrivateFile(path, content));
    }
  }

  /** The work is done, and stays whatever fails after it. */
  forget(): void {
    this.#steps = [];
  }

  /** Takes back what it can, latest first. */
  run(): void {
    for (const step of this.#steps.toReversed()) {
      try {
        step();
      } catch {
        // The path was never written, or is in use. The failure that led here is the one to report.
      }
    }
  }
}
