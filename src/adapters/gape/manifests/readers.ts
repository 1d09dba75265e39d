import { readCargoToml } from "./cargo_toml.ts";
import { readCompose } from "./compose.ts";
import { readCsproj } from "./csproj.ts";
import { readDenoJson } from "./deno_json.ts";
import { readDockerfile } from "./dockerfile.ts";
import { readGoMod } from "./go_mod.ts";
import type { Manifest } from "./manifest.ts";
import { readPackageJson } from "./package_json.ts";
import { readPnpmWorkspace } from "./pnpm_workspace.ts";
import { readPomXml } from "./pom_xml.ts";
import { readPyprojectToml } from "./pyproject_toml.ts";
import { readRequirementsTxt } from "./requirements_txt.ts";

export type Reader = (bytes: Uint8Array, fileName: string) => Manifest;

/** Of several manifests in a folder, the earliest here gives the component its runtime and name. */
export const READERS: [fileName: RegExp, read: Reader][] = [
  [/^Cargo\.toml$/, readCargoToml],
  [/^go\.mod$/, readGoMod],
  [/^pom\.xml$/, readPomXml],
  [/\.csproj$/, readCsproj],
  [/^pyproject\.toml$/, readPyprojectToml],
  [/^deno\.jsonc?$/, readDenoJson],
  [/^package\.json$/, readPackageJson],
  [/^pnpm-workspace\.yaml$/, readPnpmWorkspace],
  [/^requirements\.txt$/, readRequirementsTxt],
  [/^Dockerfile(?:\.(?!dockerignore$|md$)[\w-]+)?$|\.Dockerfile$/, readDockerfile],
  [/^(?:docker-)?compose(?:[.-][\w.-]+)?\.ya?ml$/, readCompose],
];
