import { join } from "node:path";
import type { Launch } from "../../src/platform/program.ts";
import { ensureDirectory } from "../../src/platform/private_files.ts";
import { runTool } from "../project.ts";
import { bundle, compile, findCompiler } from "../release/compile.ts";
import { executableName } from "../release/targets.ts";

const MEMORY_SERVER = "@modelcontextprotocol/server-memory";
const MEMORY_SERVER_VERSION = "2026.8.31";

export interface Bench {
  program: string;
  folder: string;
  /** The reference memory server, on Node.js as its users run it. */
  memoryServer(file: string): Launch & { env: Record<string, string>; stderr: "ignore" };
  /** Paths of programs that were built as ours was. */
  bareServer: string;
  empty: string;
}

export async function buildPeer(name: string, target: string, folder: string): Promise<string> {
  const out = join(folder, name);
  const script = await bundle(join(out, "bundle"), "script", `scripts/bench/peers/${name}.ts`);
  await compile(script, target, await findCompiler(), out);
  return join(out, executableName(target));
}

export async function withPeers(program: string, target: string, folder: string): Promise<Bench> {
  const installed = join(folder, "memory");
  ensureDirectory(installed);
  await runTool("npm", ["install", "--prefix", installed, `${MEMORY_SERVER}@${MEMORY_SERVER_VERSION}`], installed);
  const args = [join(installed, "node_modules", MEMORY_SERVER, "dist/index.js")];
  return {
    program,
    folder,
    memoryServer: (file) => ({ command: "node", args, env: { MEMORY_FILE_PATH: file }, stderr: "ignore" }),
    bareServer: await buildPeer("bare_server", target, folder),
    empty: await buildPeer("empty", target, folder),
  };
}
