import type { JsonObject } from "../../platform/json.ts";
import { IS_WINDOWS, type Launch, SERVER_NAME } from "../../platform/program.ts";
import { printable } from "../../platform/text.ts";
import {
  guardedTools,
  HOOK_TIMEOUT_SECONDS,
  type HostWithHooks,
  jsonFile,
  type PluginFormat,
  subscriptionsTo,
} from "../host.ts";
import { KINDS, MOMENTS, OWN_TOOLS, read } from "./events.ts";
import { installCommand, LOADER_PATH, removeCommand, SCRIPT_FILE } from "./loader.ts";
import SCRIPT from "./plugin.js" with { type: "text" };

const HOOKS_FILE = "hooks/hooks.json";
const SETTINGS_PATH = "~/.config/opencode/opencode.json";

/** An MCP tool has no prefix: its name is any with an underscore that is not one of the host's own. */
const MCP_TOOLS = `(?!(${OWN_TOOLS.join("|")})$).+_`;

function serversOf({ command, args }: Launch): JsonObject {
  return { [SERVER_NAME]: { type: "local", command: [command, ...args] } };
}

/** The script, with the export that the host looks for. `expressions` are its further arguments, as JavaScript. */
function scriptWith(...expressions: string[]): string {
  const call = `packrHooks(${["host", ...expressions].join(", ")})`;
  return `${SCRIPT}\nexport default { id: "${SERVER_NAME}", server: async (host) => ${call} };\n`;
}

function bundledScript(server: Launch): string {
  const bundled = `{ servers: ${JSON.stringify(serversOf(server))}, skills: import.meta.dirname + "/skills" }`;
  return scriptWith(`(await import("./${HOOKS_FILE}", { with: { type: "json" } })).default`, bundled);
}

const PLUGIN: PluginFormat = {
  manifests: (server) => ({ [SCRIPT_FILE]: bundledScript(server) }),
  hooksFile: HOOKS_FILE,
  install: (folder) => [installCommand(folder, IS_WINDOWS)],
  remove: () => [removeCommand(IS_WINDOWS)],
  approve: `This writes one line to ${LOADER_PATH}, since OpenCode has no command that removes a plugin. ` +
    "Start OpenCode again. It asks before it uses a tool only if your permission settings say so.",
  silentHooks: `See that ${LOADER_PATH} is there, and that OpenCode is not started with --pure.`,
  allow: { path: SETTINGS_PATH, content: `{"permission": {"${SERVER_NAME}_*": "allow"}}` },
};

export const opencode: HostWithHooks = {
  read,
  // The plugin may print the message to a terminal.
  write: (answer) => ({ ...answer, message: answer.message && printable(answer.message) }),
  subscriptions: (enforce) =>
    subscriptionsTo(MOMENTS, { "tool.execute.before": guardedTools(KINDS, MCP_TOOLS, enforce) }),
  hookSetting: (launch, events) => ({
    ...launch,
    timeoutMs: HOOK_TIMEOUT_SECONDS * 1000,
    matchers: Object.fromEntries(events.flatMap(({ event, matcher }) => matcher ? [[event, matcher]] : [])),
  }),
  files(server, hooks) {
    const serverFile = jsonFile(SETTINGS_PATH, { mcp: serversOf(server) });
    return hooks ? [serverFile, { path: LOADER_PATH, content: scriptWith(JSON.stringify(hooks)) }] : [serverFile];
  },
  plugin: PLUGIN,
  clientName: "opencode",
  sendsAllTools: true,
};
