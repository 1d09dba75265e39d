import { existsSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { sha256 } from "../../src/platform/digest.ts";
import { prettyJson } from "../../src/platform/text.ts";
import { runTool } from "../project.ts";

const PINNED_HOSTS: Record<string, string> = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@github/copilot": "1.0.102",
  "@google/gemini-cli": "0.72.0",
  "@openai/codex": "0.177.3",
  "@qwen-code/qwen-code": "0.24.4",
  "opencode-ai": "1.19.5",
};

/** Gemini CLI needs a newer Node.js than some machines have. */
const NODE_VERSION = "22.24.0";

/** These put their executable in place with an install script, which npm runs only for the packages allowed. */
const ALLOWED_SCRIPTS = { "@anthropic-ai/claude-code": true, node: true, "opencode-ai": true };

const binOf = (folder: string): string => join(folder, "node_modules", ".bin");

function chosenHosts(versions: string): Record<string, string> {
  if (versions === "pinned") return PINNED_HOSTS;
  if (versions === "latest") return Object.fromEntries(Object.keys(PINNED_HOSTS).map((name) => [name, "latest"]));
  throw new Error(`PACKR_HOST_VERSIONS is "pinned" or "latest", not "${versions}".`);
}

/** Returns the folder. The latest versions are installed anew each time, because the name does not fix them. */
async function installInCache(versions: string): Promise<string> {
  const dependencies = { ...chosenHosts(versions), node: NODE_VERSION };
  const manifest = prettyJson({ private: true, dependencies, allowScripts: ALLOWED_SCRIPTS });
  const cache = Deno.env.get("XDG_CACHE_HOME") ?? join(homedir(), ".cache");
  const folder = join(cache, "packr-agent-mcp", `hosts-${versions}-${sha256(manifest).slice(0, 12)}`);
  const finished = join(folder, "installed");
  if (versions === "pinned" && existsSync(finished)) return folder;

  console.error(`Installing the ${versions} hosts in ${folder} (about 2 GB).`);
  rmSync(folder, { recursive: true, force: true });
  Deno.mkdirSync(folder, { recursive: true });
  Deno.writeTextFileSync(join(folder, "package.json"), manifest);
  await runTool("npm", ["install", "--no-audit", "--no-fund", "--ignore-scripts=false"], folder);
  Deno.writeTextFileSync(finished, "");
  return folder;
}

function installedVersion(folder: string, name: string): string {
  const manifest = join(folder, "node_modules", name, "package.json");
  if (!existsSync(manifest)) throw new Error(`${folder} has no ${name}. Install it there, or unset PACKR_HOSTS.`);
  return (JSON.parse(Deno.readTextFileSync(manifest)) as { version: string }).version;
}

/** Returns the folder that holds the hosts' programs and `node`, and prints the versions under test. */
export async function hostPrograms(): Promise<string> {
  const folder = resolve(
    Deno.env.get("PACKR_HOSTS") ?? await installInCache(Deno.env.get("PACKR_HOST_VERSIONS") ?? "pinned"),
  );
  console.error(Object.keys(PINNED_HOSTS).map((name) => `${name} ${installedVersion(folder, name)}`).join(", "));
  return binOf(folder);
}
