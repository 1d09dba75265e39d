import { dirname, join } from "node:path";
import { sha256 } from "../../src/platform/digest.ts";
import type { JsonObject } from "../../src/platform/json.ts";
import { ensureDirectory, ensurePrivateFile } from "../../src/platform/private_files.ts";
import { type Launch, launchOf } from "../../src/platform/program.ts";
import { prettyJson } from "../../src/platform/text.ts";
import type { RegisteredInput } from "../../src/config/registration.ts";
import { runToEnd } from "./command.ts";

export function writePrivate(path: string, content: string | Uint8Array): string {
  ensureDirectory(dirname(path));
  ensurePrivateFile(path);
  Deno.writeFileSync(path, typeof content === "string" ? new TextEncoder().encode(content) : content);
  return path;
}

/** An administrator's folder: a workspace, and the setups made for it. */
export class Site {
  readonly workspace: string;
  readonly catalogDigest: string;
  readonly inputs: Record<string, RegisteredInput> = {};
  #setups = 0;

  constructor(readonly folder: string, readonly program: string) {
    this.workspace = join(folder, "workspace");
    this.catalogDigest = Deno.readTextFileSync(join(dirname(program), "catalog.sha256")).slice(0, 64);
    ensureDirectory(this.workspace);
  }

  /** Returns the file's path. */
  addInput(id: string, content: string | Uint8Array, format: RegisteredInput["format"] = "HELPER_REQUEST_V2"): string {
    this.inputs[id] = { relative_path: `${id}.json`, sha256: sha256(content), maximum_bytes: 1_048_576, format };
    return writePrivate(join(this.workspace, `${id}.json`), content);
  }

  request(changes: JsonObject = {}): JsonObject & { output_directory: string } {
    return {
      schema_version: "packr.agent-mcp.setup-request.v1",
      output_directory: join(this.folder, `setup-${++this.#setups}`),
      runtime_profile: "GENERIC_STDIO_DESCRIPTOR",
      registration: {
        schema_version: "packr.agent-mcp.registration.v1",
        catalog_path: join(dirname(this.program), "catalog.json"),
        expected_release_catalog_digest: this.catalogDigest,
        workspace_id: "integration-lab",
        workspace_root: this.workspace,
        inputs: this.inputs,
        control_plane_socket: null,
        approved_gape_repositories: [],
        ...changes,
      },
    };
  }

  /** Returns the descriptor, and the path of the registration. */
  async register(changes: JsonObject = {}): Promise<Launch & { registration: string }> {
    const request = this.request(changes);
    const path = writePrivate(join(this.folder, "setup-request.json"), prettyJson(request));
    const { code, stderr } = await runToEnd(launchOf(this.program, ["register", path]));
    if (code !== 0) throw new Error(stderr);
    const { command, args } = JSON.parse(
      Deno.readTextFileSync(join(request.output_directory, "mcp-server.json")),
    ) as Launch;
    return { command, args, registration: join(request.output_directory, "registration.json") };
  }

  envelope(operation_ref: string, request: JsonObject = {}): JsonObject {
    return {
      schema_version: "packr.agent-mcp.call.v1",
      operation_ref,
      expected_release_catalog_digest: this.catalogDigest,
      workspace_id: "integration-lab",
      request,
    };
  }
}
