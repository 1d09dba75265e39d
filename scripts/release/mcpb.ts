import { DESCRIPTION, PROGRAM_NAME, VERSION } from "../../src/platform/program.ts";
import { prettyJson } from "../../src/platform/text.ts";
import { platformOf } from "../../src/install/catalog.ts";
import { entriesOf, type Entry, textEntry } from "./archive.ts";
import { executableName, isWindows } from "./targets.ts";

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
      mcp_config: {
        command: "${__dirname}/" + entry_point,
        args: ["--workspace", "${user_config.workspace}", "--tool-names", "underscore"],
      },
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
