// The portable script needs a Deno. The one that runs `init` often lies in a package manager's cache, which people
// delete, so an installation keeps its own. It is not in `bin`, where it would shadow the person's own on their PATH.
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PROGRAM_FOLDER } from "../config/installation.ts";
import { statIfPresent } from "../platform/files.ts";
import { isInside } from "../platform/paths.ts";
import { IS_WINDOWS, type Launch, launchOf, PROGRAM_NAME, TARGET } from "../platform/program.ts";
import { commandLine } from "../platform/shell.ts";
import { removeSpares, replaceProgram, stageProgram } from "./replacing.ts";
import type { Undo } from "./undo.ts";

export const IS_PORTABLE: boolean = TARGET === "portable";

export function runtimePathOf(home: string): string {
  return join(home, "runtime", IS_WINDOWS ? "deno.exe" : "deno");
}

/** Makes the running Deno the installation's. */
export function replaceRuntime(home: string): void {
  const path = runtimePathOf(home);
  if (!IS_PORTABLE || Deno.execPath() === path) return;
  try {
    replaceProgram(stageProgram(path, Deno.execPath()), path);
  } finally {
    removeSpares(path);
  }
}

export function ensureRuntime(home: string, undo: Undo): void {
  if (!IS_PORTABLE || statIfPresent(runtimePathOf(home))) return;
  undo.beforeCreating(runtimePathOf(home));
  replaceRuntime(home);
}

/** How to start one of the installation's copies of the program. */
export function installedLaunch(home: string, program: string): Launch {
  const launch = launchOf(program, []);
  return IS_PORTABLE ? { ...launch, command: runtimePathOf(home) } : launch;
}

/** Whether a Deno lies where a package manager, a version manager or a clean-up may delete it. */
export function isInCache(path: string): boolean {
  return /[\\/](node_modules|_npx|[^\\/]*caches?|v?\d+\.\d+\.\d+[^\\/]*)[\\/]/i.test(path) || isInside(tmpdir(), path);
}

/** What a person types: the executable itself, or the portable script's launcher. */
export function commandPathOf(home: string): string {
  const extension = IS_PORTABLE ? ".cmd" : ".exe";
  return join(home, PROGRAM_FOLDER, PROGRAM_NAME + (IS_WINDOWS ? extension : ""));
}

export function launcherText(home: string, program: string): string {
  const launch = installedLaunch(home, program);
  if (!IS_WINDOWS) return `#!/bin/sh\nexec ${commandLine(launch, "posix")} "$@"\n`;
  // cmd reads a script in the console's code page, so the folder's name, which may be in any script, is not written out.
  const words = [launch.command, ...launch.args].map((word) => `"${word.replace(home, "%~dp0..")}"`);
  return `@${words.join(" ")} %*\r\n`;
}
