import { dirname, join, resolve } from "node:path";
import { HOST_NAMES } from "../../../hosts/hosts.ts";
import { hostConfiguration } from "../../../install/hosts/configuration.ts";
import { profileOf } from "../../../install/hosts/profiles.ts";
import { initialise, type InitResult } from "../../../install/initialising.ts";
import { launchOf } from "../../../platform/program.ts";
import { commandLine } from "../../../platform/shell.ts";
import { DESCRIPTOR_FILE, readCurrentSetup } from "../../../config/installation.ts";
import { loadSetup } from "../../../config/setup.ts";
import { assignment, defineCommand, UsageError } from "../../command.ts";
import { ENFORCE_OPTION, printConfiguration, printPlugin, printRewrittenPlugin } from "./host_options.ts";
import { columns, JSON_OPTION, print, printJson, warn } from "../../output.ts";
import { PROFILE_OPTION } from "../../profile_option.ts";

function parseInputs(texts: string[] = []): [id: string, path: string][] {
  const inputs = texts.map((text) => assignment("--input", text));
  const ids = new Set(inputs.map(([id]) => id));
  if (ids.size < inputs.length) throw new UsageError("--input names one ID twice");
  return inputs;
}

function enforceChoice(enforce: boolean | undefined, noEnforce: boolean | undefined): boolean | undefined {
  if (enforce && noEnforce) throw new UsageError("Give either --enforce or --no-enforce");
  return noEnforce ? false : enforce;
}

function printSummary(result: InitResult, descriptorPath: string): void {
  print(`Registered "${result.workspace_id}" with release ${result.version} (${result.target}).`);
  if (result.test_build) print("This is a test build: do not use it in production.");
  const rows = [
    ["", "program", result.program_path],
    ["", "workspace", result.workspace_root],
    ["", "registration", result.registration_path],
    ["", "descriptor", descriptorPath],
  ];
  if (result.backup_path) rows.push(["", "backup", result.backup_path]);
  if (result.input_ids.length > 0) rows.push(["", "inputs", result.input_ids.join(", ")]);
  print(columns(rows));
}

export const command = defineCommand({
  operands: ["DIR"],
  options: {
    "host": {
      value: "HOST",
      choices: HOST_NAMES,
      help: `Write the plugin, or print the entry, for one of: ${HOST_NAMES.join(", ")}`,
    },
    ...ENFORCE_OPTION,
    "no-enforce": { help: "Undo an earlier --enforce" },
    ...PROFILE_OPTION,
    "input": { value: "ID=FILE", multiple: true, help: "Copy and register a request or a snapshot. Repeatable" },
    "repository": { value: "DIR", multiple: true, help: "Approve a source tree for snapshot validation. Repeatable" },
    "socket": { value: "PATH", help: "The control plane's socket or named pipe" },
    "settings": { value: "FILE", help: "Settings to register" },
    "workspace": { value: "DIR", help: "A private workspace to use instead of DIR/workspace" },
    "workspace-id": { value: "ID", help: "Default: the name of DIR" },
    "from": { value: "REGISTRATION", help: "Upgrade: back the store up, and carry this registration over" },
    ...JSON_OPTION,
  },
  details:
    "Makes DIR private, copies this package into it, and registers a workspace. Earlier setups stay as they are. " +
    "To add a host later, give only DIR and --host.",
  example: "/srv/packr --host claude-code --input billing=billing.json",
  async run(values, [folder]) {
    const { host } = values;
    if (values.from && values.workspace) throw new UsageError("--from keeps its own workspace; leave out --workspace");
    const result = await initialise(folder as string, {
      from: values.from,
      workspace: values.workspace,
      workspaceId: values["workspace-id"],
      inputs: parseInputs(values.input),
      repositories: values.repository ?? [],
      socket: values.socket,
      settings: values.settings,
      plugins: {
        host,
        enforce: enforceChoice(values.enforce, values["no-enforce"]),
        profile: values.profile,
      },
    });
    const registration = result.registration_path;
    const descriptor_path = join(dirname(registration), DESCRIPTOR_FILE);
    const plugin = result.plugins.find((written) => written.host === host);
    const enforce = plugin ? plugin.hooks === "enforcing" : values.enforce;
    const { profiles } = readCurrentSetup(dirname(dirname(registration)));
    const host_config = host &&
      hostConfiguration(host, await loadSetup({ registration, digest: undefined }), profileOf(profiles, host), enforce);

    for (const warning of result.warnings) warn(`Warning: ${warning}`);
    if (values.json) return printJson({ ...result, descriptor_path, host_config, plugin });
    printSummary(result, descriptor_path);
    for (const written of result.plugins) {
      if (written.needs_reinstall || (values.from && written !== plugin)) printRewrittenPlugin(written);
    }
    if (plugin?.needs_reinstall) return;
    if (plugin) return printPlugin(plugin);
    if (host_config) return printConfiguration(host_config);
    if (result.plugins.length > 0) return;
    const next = launchOf(result.program_path, ["init", resolve(folder as string), "--host", "HOST"]);
    print(`Next: ${commandLine(next)}`);
  },
});
