import { readCargoToml } from "./cargo_toml.ts";
import { COMPOSE_FILE_NAME, readCompose } from "./compose.ts";
import { readDenoJson } from "./deno_json.ts";
import { readDockerfile } from "./dockerfile.ts";
import { readGoMod, readGoWorkspace } from "./go_mod.ts";
import type { Manifest } from "./manifest.ts";
import { readMsbuildProject } from "./msbuild_project.ts";
import { readPackageJson } from "./package_json.ts";
import { readPnpmWorkspace } from "./pnpm_workspace.ts";
import { readPomXml } from "./pom_xml.ts";
import { readPyprojectToml } from "./pyproject_toml.ts";
import { readRequirementsTxt } from "./requirements_txt.ts";
import type { ManifestSource } from "./source.ts";

export type Reader = (bytes: Uint8Array, source: ManifestSource) => Manifest;

/** `Dockerfile.prod` and `api.dockerfile`, but not source code or a page about Dockerfiles. */
const DOCKERFILE_NAME =
  /^(?:Docker|Container)file(?:[._-][\w.-]+)?(?<!\.(?:dockerignore|md|txt|rst|html|json|[jt]sx?|go|py|rb|rs|cs|java|kt))$|^dockerfile$|\.(?:[Dd]ocker|[Cc]ontainer)file$/;

/** Of several manifests in a folder, the earliest here gives the component its runtime and name. */
export const READERS: [fileName: RegExp, read: Reader][] = [
  [/^Cargo\.toml$/, readCargoToml],
  [/^go\.mod$/, readGoMod],
  [/^pom\.xml$/, readPomXml],
  [/\.(?:cs|fs|vb)proj$/, readMsbuildProject],
  [/^pyproject\.toml$/, readPyprojectToml],
  [/^deno\.jsonc?$/, readDenoJson],
  [/^package\.json$/, readPackageJson],
  [/^pnpm-workspace\.yaml$/, readPnpmWorkspace],
  [/^requirements\.txt$/, readRequirementsTxt],
  [/^go\.work$/, readGoWorkspace],
  [DOCKERFILE_NAME, readDockerfile],
  [COMPOSE_FILE_NAME, readCompose],
];

/** The paths of pip's other lists. Each is a manifest only if no other manifest includes it. */
export const FURTHER_REQUIREMENTS =
  /(?:^|\/)(?:(?:[\w.-]+[-_.])?requirements(?:[-_.][\w.-]+)?|requirements\/(?!constraints|README|LICENSE)[\w.-]+)\.(?:txt|in)$/;
