import { dirname, join } from "node:path";
import { HOST_NAMES } from "../../../hosts/hosts.ts";
import { hostConfiguration } from "../../../install/hosts/configuration.ts";
import { profileOf } from "../../../install/hosts/profiles.ts";
import { initialise, type InitResult } from "../../../install/initialising.ts";
import { commandLine } from "../../../platform/shell.ts";
import { DESCRIPTOR_FILE } from "../../../config/installation.ts";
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
  const registered = `"${result.workspace_id}" with release ${result.version} (${result.target})`;
  print(result.is_new_setup ? `Registered ${registered}.` : `Already registered: ${registered}.`);
  if (result.test_build) print("This is a test build: do not use it in production.");
  const rows = [
    ["", "program", result.command_path],
    ["", "workspace", result.workspace_root],
    ["", "registration", result.registration_path],
    ["", "descriptor", descriptorPath],
  ];
  if (result.backup_path) rows.push(["", "backup", result.backup_path]);
  if (result.input_ids.length > 0) rows.push(["", "inputs", result.input_ids.join(", ")]);
  print(columns(rows));
}

function nextStep({ plugins, installation, command_path, is_new_setup }: InitResult, hasEntry: boolean): string {
  const line = (...args: string[]): string => commandLine({ command: command_path, args });
  const check = `check with: ${line("doctor", "--installation", installation)}`;
  if (plugins.some(({ is_new, needs_reinstall }) => is_new || needs_reinstall)) {
    return `install the plugin as shown above, start a new session, and ${check}`;
  }
  if (hasEntry) return `paste the entry above, restart the host, and ${check}`;
  if (plugins.length === 0) return line("init", installation, "--host", "HOST");
  return is_new_setup ? `start a new session, and ${check}` : check;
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
    "from": { value: "REGISTRATION", help: "Start from this setup, not from the current one" },
    "downgrade": { help: "Let this release replace a later one" },
    ...JSON_OPTION,
  },
  details: "Makes DIR private, copies this package into it, and registers a workspace. Run it again to add a host " +
    "or change an option, and from a newer package to upgrade. With nothing new, it changes nothing.",
  example: "/srv/packr --host claude-code --input billing=billing.json",
  async run(values, [folder]) {
    const { host } = values;
    if (values.from && values.workspace) throw new UsageError("--from keeps its own workspace; leave out --workspace");
    const result = await initialise(folder as string, {
      from: values.from,
      downgrade: values.downgrade,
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
    const descriptor_path = join(dirname(result.registration_path), DESCRIPTOR_FILE);
    const plugin = result.plugins.find((written) => written.host === host);
    const enforce = plugin ? plugin.hooks === "enforcing" : values.enforce;
    // An entry that names the installation follows upgrades. One that named this release would go when that is removed.
    const setup = await loadSetup({ installation: result.installation });
    const host_config = host && hostConfiguration(host, setup, profileOf(setup.installation?.profiles, host), enforce);

    for (const warning of result.warnings) warn(`Warning: ${warning}`);
    if (values.json) return printJson({ ...result, descriptor_path, host_config, plugin });
    printSummary(result, descriptor_path);
    for (const written of result.plugins) {
      if (written.needs_reinstall) printRewrittenPlugin(written);
      else if (written.is_new || (written === plugin && !result.is_new_setup)) printPlugin(written);
      else if (result.is_new_setup) printRewrittenPlugin(written);
    }
    const entry = plugin ? undefined : host_config;
    if (entry) printConfiguration(entry);
    print(`\nNext: ${nextStep(result, Boolean(entry))}`);
  },
});
