import { basename, join } from "node:path";
import { CURRENT_FILE, type CurrentSetup, PROGRAM_FOLDER } from "../config/installation.ts";
import { statIfPresent } from "../platform/files.ts";
import { type Launch, launchOf } from "../platform/program.ts";
import { prettyJson } from "../platform/text.ts";
import { removeSpares, replaceProgram, stageFile } from "./replacing.ts";

function stablePathOf(home: string, releasedProgram: string): string {
  return join(home, PROGRAM_FOLDER, basename(releasedProgram));
}

/**
 * How plugins start the installation's program. The portable script's line names a Deno and its flags; the earlier
 * line is kept while it works, so that upgrading with another Deno changes no hook's command.
 */
export function stableLaunch(home: string, releasedProgram: string, earlier: Launch | undefined): Launch {
  const program = stablePathOf(home, releasedProgram);
  if (earlier?.args.includes(program) && statIfPresent(earlier.command)) return earlier;
  return launchOf(program, []);
}

/**
 * Makes a setup and its program the ones that the plugins run. Both are written in full first, so the switch is two
 * renames; if the second fails, the first is undone.
 */
export function switchTo(home: string, current: CurrentSetup, releasedProgram: string): void {
  const pointer = join(home, CURRENT_FILE);
  const program = stablePathOf(home, releasedProgram);
  try {
    const earlierPointer = statIfPresent(pointer) && stageFile(pointer, Deno.readFileSync(pointer));
    const nextProgram = stageFile(program, Deno.readFileSync(releasedProgram));
    Deno.renameSync(stageFile(pointer, prettyJson(current)), pointer);
    try {
      replaceProgram(nextProgram, program);
    } catch (error) {
      if (earlierPointer) Deno.renameSync(earlierPointer, pointer);
      else Deno.removeSync(pointer);
      throw error;
    }
  } finally {
    removeSpares(pointer);
    removeSpares(program);
  }
}
