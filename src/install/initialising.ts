import { basename, dirname, join, resolve } from "node:path";
import { sha256 } from "../platform/digest.ts";
import { readBounded, statIfPresent } from "../platform/files.ts";
import type { JsonObject } from "../platform/json.ts";
import { parseJsonc } from "../platform/jsonc.ts";
import {
  ensureDirectory,
  requirePrivateDirectory,
  writeFreshFile,
  writePrivateFileOnce,
} from "../platform/private_files.ts";
import { TARGET } from "../platform/program.ts";
import { Refusal, refuseProblems } from "../platform/refusal.ts";
import { problemsOf } from "../platform/schemas.ts";
import { prettyJson } from "../platform/text.ts";
import { CATALOG_FILE } from "./catalog.ts";
import { installPackage, verifyPackage } from "./installation.ts";
import { register, type SetupReceipt } from "./register.ts";
import { MAX_INPUT_BYTES, type RegisteredInput, setupRequestSchema } from "../config/registration.ts";
import { REGISTRATION_FILE } from "../config/registration_file.ts";
import { readSettings } from "../config/settings.ts";
import { loadSetup } from "../config/setup.ts";
import { backUpForUpgrade } from "../workspace/backup.ts";

export interface Choices {
  from?: string;
  workspace?: string;
  workspaceId?: string;
  /** Files by input ID. */
  inputs: [string, string][];
  repositories: string[];
  socket?: string;
  settings?: string;
}

export interface Initialised extends SetupReceipt {
  registration_path: string;
  workspace_root: string;
  backup_path?: string;
  input_ids: string[];
  warnings: string[];
}

/** By the schema that a document declares. Undefined for one that no tool can read. */
function formatOf(bytes: Uint8Array): RegisteredInput["format"] | undefined {
  try {
    const version = String((parseJsonc(bytes) as JsonObject).schema_version);
    return version.startsWith("packr.integration.")
      ? "HELPER_REQUEST_V2"
      : /gape/i.test(version)
      ? "GAPE_SNAPSHOT_R1"
      : undefined;
  } catch {
    return undefined;
  }
}

/** Named by its digest, so that a changed input never replaces one that an earlier setup pins. */
function inputFrom(file: string, warnings: string[]): { input: RegisteredInput; bytes: Uint8Array } {
  const bytes = readBounded(resolve(file), MAX_INPUT_BYTES, "FILE_UNAVAILABLE", "INPUT_TOO_LARGE");
  const [digest, known] = [sha256(bytes), formatOf(bytes)];
  if (!known) {
    warnings.push(
      `${file} is neither an integration request nor a snapshot. Wrap an API description with request from-openapi.`,
    );
  }
  const relative_path = `.packr/inputs/${digest}.json`;
  return {
    bytes,
    input: { relative_path, sha256: digest, maximum_bytes: MAX_INPUT_BYTES, format: known ?? "HELPER_REQUEST_V2" },
  };
}

function nextSetup(home: string, from: string | undefined, warnings: string[]): string {
  let number = 1;
  while (statIfPresent(join(home, `setup-${number}`))) number++;
  const latest = join(home, `setup-${number - 1}`, REGISTRATION_FILE);
  if (number > 1 && from === undefined) {
    throw new Refusal("OUTPUT_DIRECTORY_NOT_FRESH", `${home} is set up already`, {
      next_action: `To upgrade or change it, add --from "${latest}".`,
    });
  }
  if (number > 1 && from && Deno.realPathSync(from) !== latest) {
    warnings.push(`${latest} is newer than --from, and was not carried over.`);
  }
  return `setup-${number}`;
}

/** Everything between an extracted package and a descriptor. No earlier setup, input or release is touched. */
export async function initialise(folder: string, choices: Choices): Promise<Initialised> {
  const release = verifyPackage();
  const earlier = choices.from === undefined
    ? undefined
    : await loadSetup({ registration: choices.from, digest: undefined });
  const carried = earlier?.registration;
  const warnings = TARGET === "portable"
    ? [`The portable package runs on ${Deno.execPath()}; keep that file in place.`]
    : [];
  const inputs = choices.inputs.map(([id, file]) => ({ id, ...inputFrom(file, warnings) }));
  const settings = choices.settings ? readSettings(resolve(choices.settings)) : carried?.settings;

  ensureDirectory(resolve(folder));
  const home = Deno.realPathSync(folder);
  requirePrivateDirectory(home);
  const name = nextSetup(home, choices.from, warnings);
  const program = installPackage(home, release);
  const workspace_root = carried?.workspace_root ?? resolve(choices.workspace ?? join(home, "workspace"));
  const parsed = setupRequestSchema.safeParse({
    schema_version: "packr.agent-mcp.setup-request.v1",
    output_directory: join(home, name),
    runtime_profile: "GENERIC_STDIO_DESCRIPTOR",
    registration: {
      schema_version: "packr.agent-mcp.registration.v1",
      catalog_path: join(dirname(program), CATALOG_FILE),
      expected_release_catalog_digest: release.catalogDigest,
      workspace_id: choices.workspaceId ?? carried?.workspace_id ?? basename(home),
      workspace_root,
      inputs: { ...carried?.inputs, ...Object.fromEntries(inputs.map(({ id, input }) => [id, input])) },
      control_plane_socket: choices.socket ? resolve(choices.socket) : carried?.control_plane_socket,
      approved_gape_repositories: [
        ...new Set([
          ...carried?.approved_gape_repositories ?? [],
          ...choices.repositories.map((root) => resolve(root)),
        ]),
      ],
      settings,
    },
  });
  if (!parsed.success) throw refuseProblems("SETUP_REQUEST_INVALID", problemsOf(parsed.error));

  ensureDirectory(workspace_root);
  requirePrivateDirectory(workspace_root);
  for (const { input, bytes } of inputs) writePrivateFileOnce(join(workspace_root, input.relative_path), bytes);
  const backup_path = earlier &&
    await backUpForUpgrade(earlier, join(home, "backups", `before-${name}-${Date.now()}.db`));
  const receipt = register(parsed.data, program);
  writeFreshFile(join(home, name, "setup-request.json"), prettyJson(parsed.data));
  return {
    ...receipt,
    registration_path: join(home, name, REGISTRATION_FILE),
    workspace_root,
    backup_path,
    input_ids: Object.keys(parsed.data.registration.inputs),
    warnings,
  };
}
