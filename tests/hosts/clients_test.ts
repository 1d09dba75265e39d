// Real clients, given what host-config prints. The first two are ignored unless mcp-inspector, or a python3 with the mcp
// package, is on PATH.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { writePrivate } from "../../scripts/driver/site.ts";
import tools from "../../catalogs/tools.json" with { type: "json" };
import { cliJson, scratch } from "../support/program.ts";
import { bareEnvironment } from "./rig/host.ts";

const lacks = (command, ...args) => spawnSync(command, args).status !== 0;

/** A throwaway home that holds exactly what host-config prints. */
async function homeFor(host) {
  const home = scratch();
  const { host_config: { files } } = await cliJson("init", join(home, "site"), "--host", host);
  const [config] = files.map(({ path, content }) =>
    writePrivate(join(home, path.split(" ")[0].replace("~/", "")), content)
  );
  const bare = bareEnvironment(home);
  const env = {
    ...bare,
    PATH: `${Deno.env.get("PACKR_HOST_PROGRAMS")}:${Deno.env.get("PATH")}`,
    MCP_INSPECTOR_SECRET_STORE: "memory",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  };
  return { config, options: { env, cwd: home } };
}

async function output(command, args, options) {
  const { success, stdout, stderr } = await new Deno.Command(command, { args, clearEnv: true, ...options }).output();
  const [out, errors] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  assert(success, out + errors);
  return { out, errors };
}

Deno.test("MCP Inspector lists every tool under --strict", { ignore: lacks("which", "mcp-inspector") }, async () => {
  const { config, options } = await homeFor("claude-code");
  const args = ["--cli", "--config", config, "--server", "packr", "--method", "tools/list", "--strict"];
  const { out, errors } = await output("mcp-inspector", args, options);
  assert.deepEqual([JSON.parse(out).tools.length, errors.replace(/^.*secret.*\n/gim, "")], [tools.length, ""]);
});

const PYTHON = `
import asyncio, json, sys
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

async def main():
    entry = json.load(open(sys.argv[1]))["mcpServers"]["packr"]
    async with stdio_client(StdioServerParameters(**entry)) as streams, ClientSession(*streams) as session:
        await session.initialize()
        listed = await session.list_tools()
        onboarded = await session.call_tool("onboard", {"name": "python"})
        print(len(listed.tools), onboarded.structuredContent["verdict"])

asyncio.run(main())`;

Deno.test(
  "the Python SDK lists the tools and calls one",
  { ignore: lacks("python3", "-c", "import mcp") },
  async () => {
    const { config, options } = await homeFor("claude-desktop");
    assert.equal((await output("python3", ["-c", PYTHON, config], options)).out.trim(), `${tools.length} proceed`);
  },
);

Deno.test("Gemini CLI connects", async () => {
  const { out, errors } = await output("gemini", ["mcp", "list"], (await homeFor("gemini")).options);
  assert.match(out + errors, /packr:.* - Connected/);
  assert.doesNotMatch(out + errors, /invalid/i);
});

Deno.test("Codex lists every tool, accepts every hook, and ties its trust to the matcher", async () => {
  const { options } = await homeFor("codex");
  const codex = spawn("codex", ["app-server"], options);
  const lines = createInterface({ input: codex.stdout })[Symbol.asyncIterator]();
  const ask = async (method, params) => {
    codex.stdin.write(JSON.stringify({ id: method, method, params }) + "\n");
    while (true) {
      const { id, result, error } = JSON.parse((await lines.next()).value);
      if (id === method) return result ?? assert.fail(JSON.stringify(error));
    }
  };
  try {
    await ask("initialize", { clientInfo: { name: "test", version: "1" } });
    codex.stdin.write('{"method":"initialized"}\n');
    const { data } = await ask("mcpServerStatus/list", {});
    assert.equal(Object.keys(data.find(({ name }) => name === "packr").tools).length, tools.length);
    const { data: [{ hooks, errors }] } = await ask("hooks/list", { cwds: [options.cwd] });
    assert.deepEqual([hooks.length, errors], [8, []]);

    // A person's trust is kept under this hash, so a changed matcher voids it, for that hook alone.
    const file = join(options.cwd, ".codex", "hooks.json");
    Deno.writeTextFileSync(file, Deno.readTextFileSync(file).replace("Bash|", "Bash|another|"));
    const { data: [later] } = await ask("hooks/list", { cwds: [options.cwd] });
    const changed = later.hooks.filter(({ currentHash }, index) => currentHash !== hooks[index].currentHash);
    assert.deepEqual(changed.map(({ eventName }) => eventName), ["preToolUse"]);
  } finally {
    codex.kill();
  }
});
