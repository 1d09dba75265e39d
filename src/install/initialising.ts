import { basename, dirname, join, resolve } from "node:path";
import { type Registration, type SetupRequest, setupRequestSchema } from "../config/registration.ts";
import { hasCurrentSetup, readCurrentSetup, registrationPathOf } from "../config/installation.ts";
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
import { lockInstallation, lockPathOf } from "./lock.ts";
import { removeOldReleases } from "./removing.ts";
import { holds } from "./replacing.ts";
import { commandPathOf, ensureRuntime, installedLaunch, replaceRuntime } from "./runtime.ts";
import { nextSetupName, receiptsOf, refuseDowngrade, setupHistory } from "./setups.ts";
import { Undo } from "./undo.ts";
import type { Release } from "./verification.ts";

export interface InitOptions {
  /** The registration that supplies what the other options leave out, if not the current one. */
  from?: string;
  /** This release may replace a later one. */
  downgrade?: boolean;
  workspace?: string;
  workspaceId?: string;
  inputs: [id: string, path: string][];
  repositories: string[];
  socket?: string;
  settings?: string;
  plugins: PluginOptions;
}

export interface InitResult extends SetupReceipt {
  installation: string;
  /** What a person types to run the installed program. */
  command_path: string;
  /** False if the current setup was already what was asked for. */
  is_new_setup: boolean;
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

async function loadEarlierSetup(home: string, from: string | undefined): Promise<Setup | undefined> {
  const [latest] = setupHistory(home);
  const registration = from ?? (latest && registrationPathOf(home, latest));
  if (registration === undefined) return undefined;
  const digest = from === undefined && hasCurrentSetup(home) ? readCurrentSetup(home).registration_sha256 : undefined;
  const setup = await loadSetup({ registration, digest });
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

/** Another workspace would be an empty record, in which everything that has run could run again. */
function refuseOtherWorkspace(earlier: Setup | undefined, workspace: string | undefined): void {
  if (!earlier || workspace === undefined) return;
  if (statIfPresent(workspace) && Deno.realPathSync(workspace) === Deno.realPathSync(earlier.root)) return;
  throw new Refusal("SETUP_REQUEST_INVALID", `This installation keeps its record in ${earlier.root}`, {
    next_action: "Leave out --workspace. For another record, run init on another folder.",
  });
}

/** Settings replace the earlier ones whole, so a file about something else would leave a shared record for an empty one. */
function refuseForgottenStore(earlier: Setup | undefined, settings: Settings | undefined): void {
  if (!earlier || !isInPostgres(earlier) || settings?.store) return;
  throw new Refusal("SETTINGS_INVALID", "The record is in PostgreSQL, and the new settings name no store", {
    next_action:
      `Copy "store" from ${earlier.registrationPath}. To leave that record on purpose, name that file with --from.`,
  });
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

function registerSetup(request: SetupRequest, home: string, program: string, undo: Undo): SetupReceipt {
  const { output_directory, registration: { workspace_root } } = request;
  for (const path of preparedFilesOf(workspace_root)) undo.beforeCreating(path);
  undo.beforeReplacing(pointerOf(workspace_root));
  const receipt = register(request, program, installedLaunch(home, program));
  undo.afterCreating(output_directory);
  writeFreshFile(join(output_directory, "setup-request.json"), prettyJson(request));
  return receipt;
}

/** The setup that the installation is to run, and how it came by it. */
interface Chosen {
  name: string;
  receipt: SetupReceipt;
  isNew: boolean;
  backup?: string;
  warning?: string;
}

/** The current setup serves if it is just what is asked for, unless `--from` names it, which asks for its successor. */
async function chooseSetup(
  { home, setupName, program }: Installation,
  request: SetupRequest,
  from: string | undefined,
  earlier: Setup | undefined,
  undo: Undo,
): Promise<Chosen> {
  const [latest] = setupHistory(home);
  const path = latest && registrationPathOf(home, latest);
  const isNamed = from !== undefined && Deno.realPathSync(from) === path;
  const [present] = latest ? receiptsOf(home, [latest]) : [];
  if (latest && path && present && !isNamed && holds(path, prettyJson(request.registration))) {
    return { name: latest, receipt: present, isNew: false };
  }
  const backup = earlier && await backUp(earlier, home, setupName, undo);
  const warning = path && from && !isNamed ? `${path} is newer than --from, and was not carried over.` : undefined;
  return { name: setupName, receipt: registerSetup(request, home, program, undo), isNew: true, backup, warning };
}

function launchCommandOf(home: string): string | undefined {
  return hasCurrentSetup(home) ? readCurrentSetup(home).launch.command : undefined;
}

function commandWarning(before: string | undefined, after: string | undefined): string | undefined {
  if (before === undefined || before === after) return undefined;
  return `The hooks' command had to change: it started ${before}, and now starts ${after}. ` +
    "A host keeps the old command until you install its plugin afresh.";
}

async function setUp(home: string, release: Release, options: InitOptions, undo: Undo): Promise<InitResult> {
  if (!options.downgrade) refuseDowngrade(home, release);
  const earlierSetup = await loadEarlierSetup(home, options.from);
  refuseOtherWorkspace(earlierSetup, options.workspace);
  const earlier = earlierSetup?.registration;
  const inputs = options.inputs.map(([id, path]) => readInputFile(id, path));
  const settings = options.settings ? readSettings(resolve(options.settings)) : earlier?.settings;
  if (options.from === undefined) refuseForgottenStore(earlierSetup, settings);
  const earlierCommand = launchCommandOf(home);

  const program = installPackage(home, release, undo);
  ensureRuntime(home, undo);
  const installation = { home, setupName: nextSetupName(home), program, release, earlier, inputs, settings };
  const request = buildSetupRequest(installation, options);
  prepareWorkspace(request.registration.workspace_root, inputs, undo);
  const chosen = await chooseSetup(installation, request, options.from, earlierSetup, undo);

  // A later release may need a later Deno, and the one that runs it now is known to do.
  if (earlier && earlier.expected_release_catalog_digest !== release.catalogDigest) replaceRuntime(home);
  const registration_path = registrationPathOf(home, chosen.name);
  const plugins = await activate(registration_path, chosen.receipt, options.plugins, undo);

  const warnings = [
    commandWarning(earlierCommand, launchCommandOf(home)),
    ...inputs.map(({ warning }) => warning),
    chosen.warning,
  ];
  return {
    ...chosen.receipt,
    installation: home,
    command_path: commandPathOf(home),
    is_new_setup: chosen.isNew,
    registration_path,
    workspace_root: request.registration.workspace_root,
    backup_path: chosen.backup,
    input_ids: Object.keys(request.registration.inputs),
    plugins,
    warnings: warnings.filter((warning) => warning !== undefined),
  };
}

/**
 * Installs this package in a folder and registers a workspace, or brings an installation up to this package and these
 * options. No earlier setup or input is touched, and a refusal takes back all that was written.
 */
export async function initialise(folder: string, options: InitOptions): Promise<InitResult> {
  const release = verifyPackage();
  const undo = new Undo();
  let lock: Deno.FsFile | undefined;
  try {
    const home = prepareHome(folder, undo);
    undo.beforeCreating(lockPathOf(home));
    lock = lockInstallation(home);
    const result = await setUp(home, release, options, undo);
    undo.forget();
    for (const old of removeOldReleases(home)) {
      result.warnings.push(`Removed ${old}. If a host's entry names that folder, replace it: see host-config.`);
    }
    return result;
  } catch (error) {
    undo.run();
    throw error;
  } finally {
    lock?.close();
  }
}
