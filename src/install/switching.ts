import { basename, join } from "node:path";
import { CURRENT_FILE, type CurrentSetup, PROGRAM_FOLDER } from "../config/installation.ts";
import { statIfPresent } from "../platform/files.ts";
import type { Launch } from "../platform/program.ts";
import { prettyJson } from "../platform/text.ts";
import { holds, removeSpares, replaceProgram, stageFile, stageProgram, stageRunnable } from "./replacing.ts";
import { commandPathOf, installedLaunch, IS_PORTABLE, isInCache, launcherText, runtimePathOf } from "./runtime.ts";

function stablePathOf(home: string, releasedProgram: string): string {
  return join(home, PROGRAM_FOLDER, basename(releasedProgram));
}

/**
 * How plugins start the installation's program. The portable script's line names a Deno and its flags; the earlier
 * line is kept while its Deno can be relied on, so that an upgrade changes no hook's command.
 */
export function stableLaunch(home: string, releasedProgram: string, earlier: Launch | undefined): Launch {
  const program = stablePathOf(home, releasedProgram);
  const isLasting = (deno: string): boolean =>
    deno === runtimePathOf(home) || (statIfPresent(deno) !== undefined && !isInCache(deno));
  return earlier?.args.includes(program) && isLasting(earlier.command) ? earlier : installedLaunch(home, program);
}

/**
 * Makes a setup and its program the ones that the plugins run. All is written in full first, so the switch is two
 * renames; if the second fails, the first is undone. What is right already is left alone.
 */
export function switchTo(home: string, current: CurrentSetup, releasedProgram: string): void {
  const pointer = join(home, CURRENT_FILE);
  const program = stablePathOf(home, releasedProgram);
  const [launcher, script] = [commandPathOf(home), launcherText(home, program)];
  const pointsThere = holds(pointer, prettyJson(current));
  try {
    // Another release may have the same bytes, and is linked all the same, or the earlier one's would stay as a copy.
    const isLinked = statIfPresent(program)?.ino === Deno.statSync(releasedProgram).ino;
    const isInPlace = (pointsThere || isLinked) && holds(program, Deno.readFileSync(releasedProgram));
    const nextProgram = !isInPlace && stageProgram(program, releasedProgram);
    const nextLauncher = IS_PORTABLE && !holds(launcher, script) && stageRunnable(launcher, script);
    if (pointsThere && isInPlace && !nextLauncher) return;
    const earlierPointer = statIfPresent(pointer) && stageFile(pointer, Deno.readFileSync(pointer));
    Deno.renameSync(stageFile(pointer, prettyJson(current)), pointer);
    try {
      if (nextLauncher) replaceProgram(nextLauncher, launcher);
      if (nextProgram) replaceProgram(nextProgram, program);
    } catch (error) {
      if (earlierPointer) Deno.renameSync(earlierPointer, pointer);
      else Deno.removeSync(pointer);
      throw error;
    }
  } finally {
    [pointer, program, launcher].forEach(removeSpares);
  }
}
