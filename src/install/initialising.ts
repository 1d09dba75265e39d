import { basename, dirname, join, resolve } from "node:path";
import { type Registration, type SetupRequest, setupRequestSchema } from "../config/registration.ts";
import { hasCurrentSetup, readCurrentSetup, readReceipt, registrationPathOf } from "../config/installation.ts";
import { readSettings, type Settings } from "../config/settings.ts";
import { pointerOf, refuseIfLocalStoreLost } from "../config/record_marks.ts";
import { isInPostgres, loadSetup, type Setup } from "../config/setup.ts";
import { preparedFilesOf } from "../config/state_directory.ts";
import { statIfPresent } from "../platform/files.ts";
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
import { backUpForUpgrade } from "../workspace/upgrade_backup.ts";
import { activate, type PluginOptions } from "./activation.ts";
import type { Plugin } from "./hosts/plugins.ts";
import { CATALOG_FILE } from "./catalog.ts";
import { type InputFile, readInputFile } from "./input_files.ts";
import { installPackage, verifyPackage } from "./installation.ts";
import { register, type SetupReceipt } from "./register.ts";
import { Undo } from "./undo.ts";
import { type Release, verifyProgram } from "./verification.ts";

export interface InitOptions {
  /** The path of an earlier registration to upgrade. What the other options leave out is taken from it. */
  from?: string;
  workspace?: string;
  workspaceId?: string;
  inputs: [id: string, path: string][];
  repositories: string[];
  socket?: string;
  settings?: string;
  plugins: PluginOptions;
}

export interface InitResult extends SetupReceipt {
  registration_path: string;
  workspace_root: string;
  backup_path?: string;
  input_ids: string[];
  plugins: Plugin[];
  warnings: string[];
}

/** What has been read and installed by the time that the setup request is written. */
interface Installation {
  /** The real path of the folder given to `init`. */
  home: string;
  setupName: string;
  program: string;
  release: Release;
  earlier: Registration | undefined;
  inputs: InputFile[];
  settings: Settings | undefined;
}

async function loadEarlierSetup(from: string | undefined): Promise<Setup | undefined> {
  if (from === undefined) return undefined;
  const setup = await loadSetup({ registration: from, digest: undefined });
  // Registering it again would make a record that has gone look like one that was never begun.
  if (!isInPostgres(setup)) refuseIfLocalStoreLost(setup);
  return setup;
}

function prepareHome(folder: string, undo: Undo): string {
  undo.beforeMakingFolder(resolve(folder));
  ensureDirectory(resolve(folder));
  const home = Deno.realPathSync(folder);
  requirePrivateDirectory(home);
  return home;
}

/** Setups are numbered from 1. Any but the first must say which registration it follows. */
function chooseSetupName(home: string, from: string | undefined): { name: string; warning?: string } {
  let count = 0;
  while (statIfPresent(join(home, `setup-${count + 1}`))) count++;
  const name = `setup-${count + 1}`;
  if (count === 0) return { name };

  // An upgrade that failed may have left a setup that never became current.
  const latest = registrationPathOf(home, hasCurrentSetup(home) ? readCurrentSetup(home).setup : `setup-${count}`);
  if (from === undefined) {
    throw new Refusal("OUTPUT_DIRECTORY_NOT_FRESH", `${home} is set up already`, {
      next_action: `To upgrade or change it, add --from "${latest}".`,
    });
  }
  if (Deno.realPathSync(from) === latest) return { name };
  return { name, warning: `${latest} is newer than --from, and was not carried over.` };
}

function buildSetupRequest(installation: Installation, options: InitOptions): SetupRequest {
  const { home, setupName, program, release, earlier, inputs, settings } = installation;
  const addedInputs = Object.fromEntries(inputs.map(({ id, entry }) => [id, entry]));
  const repositories = new Set(earlier?.approved_gape_repositories);
  for (const root of options.repositories) repositories.add(resolve(root));

  const parsed = setupRequestSchema.safeParse({
    schema_version: "packr.agent-mcp.setup-request.v1",
    output_directory: join(home, setupName),
    runtime_profile: "GENERIC_STDIO_DESCRIPTOR",
    registration: {
      schema_version: "packr.agent-mcp.registration.v1",
      catalog_path: join(dirname(program), CATALOG_FILE),
      expected_release_catalog_digest: release.catalogDigest,
      workspace_id: options.workspaceId ?? earlier?.workspace_id ?? basename(home),
      workspace_root: earlier?.workspace_root ?? resolve(options.workspace ?? join(home, "workspace")),
      inputs: { ...earlier?.inputs, ...addedInputs },
      control_plane_socket: options.socket ? resolve(options.socket) : earlier?.control_plane_socket,
      approved_gape_repositories: [...repositories],
      settings,
    },
  });
  if (!parsed.success) throw refuseProblems("SETUP_REQUEST_INVALID", problemsOf(parsed.error));
  return parsed.data;
}

function prepareWorkspace(root: string, inputs: InputFile[], undo: Undo): void {
  undo.beforeMakingFolder(root);
  ensureDirectory(root);
  requirePrivateDirectory(root);
  for (const { entry, bytes } of inputs) {
    const path = join(root, entry.relative_path);
    undo.beforeCreating(path);
    writePrivateFileOnce(path, bytes);
  }
}

async function backUp(earlier: Setup, home: string, setupName: string, undo: Undo): Promise<string | undefined> {
  const path = join(home, "backups", `before-${setupName}-${Date.now()}.db`);
  undo.beforeCreating(path);
  return await backUpForUpgrade(earlier, path);
}

function registerSetup(request: SetupRequest, program: string, undo: Undo): SetupReceipt {
  const { output_directory, registration: { workspace_root } } = request;
  for (const path of preparedFilesOf(workspace_root)) undo.beforeCreating(path);
  undo.beforeReplacing(pointerOf(workspace_root));
  const receipt = register(request, program);
  undo.afterCreating(output_directory);
  writeFreshFile(join(output_directory, "setup-request.json"), prettyJson(request));
  return receipt;
}

function runtimeWarning(): string | undefined {
  if (TARGET !== "portable") return undefined;
  return `The portable package runs on ${Deno.execPath()}; keep that file in place.`;
}

function onlyNamesHost(
  { from, workspace, workspaceId, inputs, repositories, socket, settings, plugins }: InitOptions,
): boolean {
  const changes = [from, workspace, workspaceId, socket, settings, ...inputs, ...repositories];
  return plugins.host !== undefined && changes.every((change) => change === undefined);
}

/** Adds a host to an installation's current setup. Undefined if that is another release's, which takes an upgrade. */
async function addHost(
  home: string,
  release: Release,
  options: PluginOptions,
  undo: Undo,
): Promise<InitResult | undefined> {
  const setup = await loadSetup({ installation: home });
  const { registration, registrationPath } = setup;
  if (!registrationPath || registration?.expected_release_catalog_digest !== release.catalogDigest) return undefined;
  const receipt = readReceipt(dirname(registrationPath)) as SetupReceipt;
  // This copy is about to replace the one that the plugins run.
  verifyProgram(registration.catalog_path, release.catalogDigest, receipt.program_path);
  return {
    ...receipt,
    registration_path: registrationPath,
    workspace_root: setup.root,
    input_ids: Object.keys(registration.inputs),
    plugins: await activate(registrationPath, receipt, options, undo),
    warnings: [],
  };
}

async function setUp(folder: string, options: InitOptions, undo: Undo): Promise<InitResult> {
  const release = verifyPackage();
  const earlierSetup = await loadEarlierSetup(options.from);
  const earlier = earlierSetup?.registration;
  const inputs = options.inputs.map(([id, path]) => readInputFile(id, path));
  const settings = options.settings ? readSettings(resolve(options.settings)) : earlier?.settings;

  const home = prepareHome(folder, undo);
  if (onlyNamesHost(options) && hasCurrentSetup(home)) {
    const added = await addHost(home, release, options.plugins, undo);
    if (added) return added;
  }
  const { name: setupName, warning: setupWarning } = chooseSetupName(home, options.from);
  undo.unlessAnotherCreates(join(home, setupName));
  const program = installPackage(home, release, undo);
  const request = buildSetupRequest({ home, setupName, program, release, earlier, inputs, settings }, options);
  prepareWorkspace(request.registration.workspace_root, inputs, undo);

  const backup_path = earlierSetup && await backUp(earlierSetup, home, setupName, undo);
  const receipt = registerSetup(request, program, undo);

  const registration_path = registrationPathOf(home, setupName);
  const plugins = await activate(registration_path, receipt, options.plugins, undo);

  const warnings = [runtimeWarning(), ...inputs.map(({ warning }) => warning), setupWarning];
  return {
    ...receipt,
    registration_path,
    workspace_root: request.registration.workspace_root,
    backup_path,
    input_ids: Object.keys(request.registration.inputs),
    plugins,
    warnings: warnings.filter((warning) => warning !== undefined),
  };
}

/**
 * Installs this package in a folder and registers a workspace. No earlier setup, input or release is touched, and a
 * refusal takes back all that was written.
 */
export async function initialise(folder: string, options: InitOptions): Promise<InitResult> {
  const undo = new Undo();
  try {
    return await setUp(folder, options, undo);
  } catch (error) {
    undo.run();
    throw error;
  }
}
