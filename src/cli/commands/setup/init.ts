import { dirname, join } from "node:path";
import { hostConfiguration } from "../../../install/hosts/configuration.ts";
import { initialise } from "../../../install/initialising.ts";
import { launchOf } from "../../../platform/program.ts";
import { commandLine } from "../../../platform/shell.ts";
import { DESCRIPTOR_FILE } from "../../../config/registration_file.ts";
import { loadSetup } from "../../../config/setup.ts";
import { assignment, defineCommand, oneOf, UsageError } from "../../command.ts";
import { ENFORCE_OPTION, HOST_NAMES, printConfiguration } from "./host_options.ts";
import { columns, JSON_OPTION, print, printJson, warn } from "../../output.ts";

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
    const inputs = (values.input ?? []).map((text) => assignment("--input", text));
    if (new Map(inputs).size < inputs.length) throw new UsageError("--input names one ID twice");
    const { from, workspace, "workspace-id": workspaceId, repository: repositories = [], socket, settings } = values;
    const done = await initialise(folder as string, {
      from,
      workspace,
      workspaceId,
      inputs,
      repositories,
      socket,
      settings,
    });
    const { registration_path: registration, program_path, workspace_root, backup_path } = done;
    const descriptor_path = join(dirname(registration), DESCRIPTOR_FILE);
    const host_config = host &&
      hostConfiguration(host, await loadSetup({ registration, digest: undefined }), values.enforce ?? false);
    for (const warning of done.warnings) warn(`Warning: ${warning}`);
    if (values.json) return printJson({ ...done, descriptor_path, host_config });

    print(`Registered "${done.workspace_id}" with release ${done.version} (${done.target}).`);
    if (done.test_build) print("This is a test build: do not use it in production.");
    const paths = {
      program: program_path,
      workspace: workspace_root,
      registration,
      descriptor: descriptor_path,
      backup: backup_path,
      inputs: done.input_ids.join(", "),
    };
    print(columns(Object.entries(paths).flatMap(([name, path]) => path ? [["", name, path]] : [])));
    if (host_config) return printConfiguration(host_config);
    print(`Next: ${commandLine(launchOf(program_path, ["host-config", "HOST", "--registration", registration]))}`);
  },
});
