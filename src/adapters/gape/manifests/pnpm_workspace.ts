import type { JsonObject } from "../../../platform/json.ts";
import { asTable, type Manifest, stringsIn } from "./manifest.ts";
import { catalogPins, pinsIn } from "./npm_specifier.ts";
import { parseYamlAsText } from "./yaml.ts";

export function parseYamlSettings(bytes: Uint8Array): JsonObject {
  return asTable(parseYamlAsText(bytes));
}

export function readPnpmWorkspace(bytes: Uint8Array): Manifest {
  const settings = parseYamlSettings(bytes);
  const globs = stringsIn(settings.packages);
  return {
    runtime: "node",
    ecosystem: "npm",
    requirements: [...catalogPins(settings), ...pinsIn(settings.overrides, "override")],
    // In pnpm an exclusion wins wherever it stands.
    members: [...globs.filter((glob) => !glob.startsWith("!")), ...globs.filter((glob) => glob.startsWith("!"))],
  };
}
