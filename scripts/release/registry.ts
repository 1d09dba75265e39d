// The entry for the MCP registry. Its name holds the repository's owner, so it is written at release, not committed.
import type { JsonObject } from "../../src/platform/json.ts";
import { DESCRIPTION, PROGRAM_NAME, VERSION } from "../../src/platform/program.ts";

export const SERVER_FILE = "server.json";

/** `OWNER/NAME` on GitHub, with an owner that a name in the registry can hold. */
export const REPOSITORY = /^[A-Za-z0-9][A-Za-z0-9-]*\/[\w.-]+$/;

export function urlOf(repository: string): string {
  return `https://github.com/${repository}`;
}

/** A workflow may publish only under its owner's name, in the case in which GitHub gives it. */
export function registryName(repository: string): string {
  return `io.github.${repository.split("/")[0]}/${PROGRAM_NAME}`;
}

/** It lists no MCPB bundle, because an entry cannot say which platform a package is for. */
export function registryEntry(repository: string): JsonObject {
  return {
    $schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
    name: registryName(repository),
    description: DESCRIPTION,
    version: VERSION,
    repository: { url: urlOf(repository), source: "github" },
    packages: [{
      registryType: "npm",
      identifier: PROGRAM_NAME,
      version: VERSION,
      transport: { type: "stdio" },
      packageArguments: [
        {
          type: "named",
          name: "--workspace",
          description: "The folder that keeps the record, in a private .packr folder inside it.",
          format: "filepath",
          isRequired: true,
        },
        // The host is unknown, and some refuse a tool whose name has a dot.
        { type: "named", name: "--tool-names", value: "underscore" },
      ],
    }],
  };
}
