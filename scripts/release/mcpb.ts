import { DESCRIPTION, PROGRAM_NAME, VERSION } from "../../src/platform/program.ts";
import { prettyJson } from "../../src/platform/text.ts";
import { platformOf } from "../../src/install/catalog.ts";
import { entriesOf, type Entry, textEntry } from "./archive.ts";
import { executableName, isWindows } from "./targets.ts";

/**
 * Claude Desktop on macOS unpacks every file as 0600, whatever mode the archive holds, and does so again at each
 * update. The paths come as arguments, so the shell never parses them. `command -p` finds chmod with any PATH.
 */
const RESTORE_RUN_BIT_AND_START = '[ -x "$0" ] || command -p chmod u+x "$0"; exec "$0" "$@"';

function launchConfig(program: string, target: string): { command: string; args: string[] } {
  const args = ["--workspace", "${user_config.workspace}", "--tool-names", "underscore"];
  if (isWindows(target)) return { command: program, args };
  return { command: "/bin/sh", args: ["-c", RESTORE_RUN_BIT_AND_START, program, ...args] };
}

/** A desktop extension: the whole package, so that the program verifies itself there too. */
export function mcpbEntries(folder: string, target: string): Entry[] {
  const entry_point = `server/${executableName(target)}`;
  const manifest = {
    manifest_version: "0.3",
    name: PROGRAM_NAME,
    version: VERSION,
    description: DESCRIPTION,
    author: { name: `The ${PROGRAM_NAME} contributors` },
    license: "MIT",
    server: {
      type: "binary",
      entry_point,
      mcp_config: launchConfig("${__dirname}/" + entry_point, target),
    },
    tools_generated: true,
    user_config: {
      workspace: {
        type: "directory",
        title: "Workspace",
        description: "The folder that keeps the record, in a private .packr folder inside it.",
        required: true,
      },
    },
    compatibility: { platforms: [isWindows(target) ? "win32" : platformOf(target).os] },
  };
  return [textEntry("manifest.json", prettyJson(manifest)), ...entriesOf(folder, "server/", executableName(target))];
}
