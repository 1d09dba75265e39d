import { fileURLToPath } from "node:url";
import type { Launch } from "../../src/platform/program.ts";

/** The reference memory server, on the runtime that runs the benchmark. */
export function memoryServer(file: string): Launch & { env: Record<string, string> } {
  const entry = fileURLToPath(import.meta.resolve("./peers/memory_server.ts"));
  return { command: Deno.execPath(), args: ["run", "-A", entry], env: { MEMORY_FILE_PATH: file } };
}
