import { join, resolve } from "node:path";
import { register } from "../../../install/register.ts";
import { readSetupRequest } from "../../../config/registration.ts";
import { DESCRIPTOR_FILE } from "../../../config/installation.ts";
import { defineCommand } from "../../command.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";

export const command = defineCommand({
  operands: ["REQUEST"],
  options: JSON_OPTION,
  details: "REQUEST is a private JSON file. Its output_directory must not exist yet.",
  example: "/srv/packr/setup-request.json",
  run({ json }, [path]) {
    const request = readSetupRequest(resolve(path as string));
    const receipt = register(request);
    const descriptor_path = join(request.output_directory, DESCRIPTOR_FILE);
    if (json) return printJson({ ...receipt, descriptor_path });
    print(`Registered "${receipt.workspace_id}" with release ${receipt.version} (${receipt.target}).`);
    if (receipt.test_build) print("This is a test build: do not use it in production.");
    print(`Next: import ${descriptor_path} into your MCP host.`);
  },
});
