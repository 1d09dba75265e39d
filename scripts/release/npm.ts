import { join } from "node:path";
import type { JsonObject } from "../../src/platform/json.ts";
import {
  DESCRIPTION,
  MINIMUM_DENO,
  permissionFlags,
  PROGRAM_NAME,
  RUNTIME_FLAGS,
  VERSION,
} from "../../src/platform/program.ts";
import { prettyJson } from "../../src/platform/text.ts";
import { PROJECT_ROOT } from "../project.ts";
import { entriesOf, type Entry, textEntry } from "./archive.ts";
import { registryName, urlOf } from "./registry.ts";
import { executableName } from "./targets.ts";

const DENO_PLATFORMS = [
  "darwin-arm64",
  "darwin-x64",
  "linux-arm64-glibc",
  "linux-x64-glibc",
  "win32-arm64",
  "win32-x64",
];

/** It names the platform packages, because listing `deno` itself breaks `deno task`. */
export const NPM_MANIFEST: JsonObject = {
  name: PROGRAM_NAME,
  version: VERSION,
  description: DESCRIPTION,
  license: "MIT",
  bin: { [PROGRAM_NAME]: `npm/${PROGRAM_NAME}.cjs` },
  files: ["npm", "dist/portable"],
  engines: { node: ">=18" },
  optionalDependencies: Object.fromEntries(DENO_PLATFORMS.map((platform) => [`@deno/${platform}`, MINIMUM_DENO])),
  denoFlags: {
    unix: [...RUNTIME_FLAGS, ...permissionFlags("linux")],
    windows: [...RUNTIME_FLAGS, ...permissionFlags("windows")],
  },
};

/** The MCP registry lists a package only under its `mcpName`, and npm's provenance must match its `repository`. */
function ownership(repository: string): JsonObject {
  return { mcpName: registryName(repository), repository: { type: "git", url: `git+${urlOf(repository)}.git` } };
}

/** The same layout that installing from Git builds. */
export function npmEntries(portableFolder: string, repository?: string): Entry[] {
  return [
    textEntry("package/package.json", prettyJson({ ...NPM_MANIFEST, ...repository && ownership(repository) })),
    ...["README.md", "LICENSE"].map((name) =>
      textEntry(`package/${name}`, Deno.readTextFileSync(join(PROJECT_ROOT, name)))
    ),
    ...entriesOf(join(PROJECT_ROOT, "npm"), "package/npm/", `${PROGRAM_NAME}.cjs`),
    ...entriesOf(portableFolder, "package/dist/portable/", executableName("portable")),
  ];
}
