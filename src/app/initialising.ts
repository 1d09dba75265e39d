import { basename, dirname, join, resolve } from "node:path";
import { sha256 } from "../platform/digest.ts";
import { readBounded, statIfPresent } from "../platform/files.ts";
import { isObject } from "../platform/json.ts";
import { parseJsonc } from "../platform/jsonc.ts";
import {
  ensureDirectory,
  requirePrivateDirectory,
  writeFreshFile,
  writePrivateFileOnce,
} from "../platform/private_files.ts";
import { Refusal, refuseProblems } from "../platform/refusal.ts";
import { problemsOf } from "../platform/schemas.ts";
import { prettyJson } from "../platform/text.ts";
import { CATALOG_FILE } from "../setup/catalog.ts";
import { installPackage, verifyPackage } from "../setup/installation.ts";
import { register, type SetupReceipt } from "../setup/register.ts";
import { MAX_INPUT_BYTES, type RegisteredInput, setupRequestSchema } from "../setup/registration.ts";
import { REGISTRATION_FILE } from "../setup/registration_file.ts";
import { readSettings } from "../setup/settings.ts";
import { loadSetup } from "../setup/setup.ts";
import { backUpForUpgrade } from "./journal/backup.ts";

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
}

function formatOf(bytes: Uint8Array): RegisteredInput["format"] {
  try {
    const document = parseJsonc(bytes);
    if (isObject(document) && Array.isArray(document.components)) return "GAPE_SNAPSHOT_R1";
  } catch {
    // Registration binds an input's bytes; the tool that reads it reports on its content.
  }
  return "HELPER_REQUEST_V2";
}

/** Named by its digest, so that a changed input never replaces one that an earlier setup pins. */
function inputFrom(file: string): { input: RegisteredInput; bytes: Uint8Array } {
  const bytes = readBounded(resolve(file), MAX_INPUT_BYTES, "FILE_UNAVAILABLE", "INPUT_TOO_LARGE");
  const digest = sha256(bytes);
  const relative_path = `.packr/inputs/${digest}.json`;
  return { bytes, input: { relative_path, sha256: digest, maximum_bytes: MAX_INPUT_BYTES, format: formatOf(bytes) } };
}

function nextSetup(home: string, isUpgrade: boolean): string {
  let number = 1;
  while (statIfPresent(join(home, `setup-${number}`))) number++;
  if (number === 1 || isUpgrade) return `setup-${number}`;
  throw new Refusal("OUTPUT_DIRECTORY_NOT_FRESH", `${home} is set up already`, {
    next_action: `To upgrade or change it, add --from "${join(home, `setup-${number - 1}`, REGISTRATION_FILE)}".`,
  });
}

/** Everything between an extracted package and a descriptor. No earlier setup, input or release is touched. */
export async function initialise(folder: string, choices: Choices): Promise<Initialised> {
  const release = verifyPackage();
  const earlier = choices.from === undefined
    ? undefined
    : await loadSetup({ registration: choices.from, digest: undefined });
  const carried = earlier?.registration;
  const inputs = choices.inputs.map(([id, file]) => ({ id, ...inputFrom(file) }));
  const settings = choices.settings ? readSettings(resolve(choices.settings)) : carried?.settings;

  ensureDirectory(resolve(folder));
  const home = Deno.realPathSync(folder);
  requirePrivateDirectory(home);
  const name = nextSetup(home, earlier !== undefined);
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
  return { ...receipt, registration_path: join(home, name, REGISTRATION_FILE), workspace_root, backup_path };
}
