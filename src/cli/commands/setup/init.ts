import { dirname, join } from "node:path";
import { initialise, type InitResult } from "../../../install/initialising.ts";
import { launchOf } from "../../../platform/program.ts";
import { commandLine } from "../../../platform/shell.ts";
import { DESCRIPTOR_FILE } from "../../../config/registration_file.ts";
import { loadSetup } from "../../../config/setup.ts";
import { assignment, defineCommand, oneOf, UsageError } from "../../command.ts";
import { configurationFor, ENFORCE_OPTION, HOST_NAMES, printConfiguration } from "./host_options.ts";
import { columns, JSON_OPTION, print, printJson, warn } from "../../output.ts";

function parseInputs(texts: string[] = []): [id: string, path: string][] {
  const inputs = texts.map((text) => assignment("--input", text));
  const ids = new Set(inputs.map(([id]) => id));
  if (ids.size < inputs.length) throw new UsageError("--input names one ID twice");
  return inputs;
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
    "host": { value: "HOST", help: `Print the entry for one of: ${HOST_NAMES.join(", ")}` },
    ...ENFORCE_OPTION,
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
    "Makes DIR private, copies this package into it, and registers a workspace. Earlier setups stay as they are.",
  example: "/srv/packr --host claude-code --input billing=billing.json",
  async run(values, [folder]) {
    const host = values.host === undefined ? undefined : oneOf("--host", values.host, HOST_NAMES);
    if (values.from && values.workspace) throw new UsageError("--from keeps its own workspace; leave out --workspace");
    const result = await initialise(folder as string, {
      from: values.from,
      workspace: values.workspace,
      workspaceId: values["workspace-id"],
      inputs: parseInputs(values.input),
      repositories: values.repository ?? [],
      socket: values.socket,
      settings: values.settings,
    });
    const registration = result.registration_path;
    const descriptor_path = join(dirname(registration), DESCRIPTOR_FILE);
    const host_config = host &&
      configurationFor(host, await loadSetup({ registration, digest: undefined }), values.enforce);

    for (const warning of result.warnings) warn(`Warning: ${warning}`);
    if (values.json) return printJson({ ...result, descriptor_path, host_config });
    printSummary(result, descriptor_path);
    if (host_config) return printConfiguration(host_config);
    const next = launchOf(result.program_path, ["host-config", "HOST", "--registration", registration]);
    print(`Next: ${commandLine(next)}`);
  },
});
