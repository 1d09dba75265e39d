import { dirname, join } from "node:path";
import { enabledGroups, type Setup } from "../../config/setup.ts";
import { PLUGIN_MANIFEST, type PluginFormat } from "../../hosts/host.ts";
import { HOOK_HOST_NAMES, HOOK_HOSTS, type HookHost } from "../../hosts/hosts.ts";
import { filesBelow, statIfPresent, textIfPresent } from "../../platform/files.ts";
import { DESCRIPTION, type Launch, PROGRAM_NAME, SERVER_NAME, VERSION } from "../../platform/program.ts";
import { commandLine } from "../../platform/shell.ts";
import { prettyJson } from "../../platform/text.ts";
import { TOOL_GROUPS } from "../../tools/tool.ts";
import { holds, replaceDirectory } from "../replacing.ts";
import type { Undo } from "../undo.ts";
import { hookSetting, type HooksMode, hooksMode, serverFor } from "./configuration.ts";

export const PLUGINS_FOLDER = "plugins";

const [README_FILE, LICENCE_FILE] = ["README.md", "LICENSE"];

const SKILLS_OF_GROUP: Record<typeof TOOL_GROUPS[number], string[]> = {
  missions: ["packr-tasks", "packr-missions"],
  adapter: ["packr-adapter"],
  governance: ["packr-governance"],
};

/** A plugin that has been written, and what a person does with it. */
export interface Plugin {
  host: HookHost;
  path: string;
  hooks: HooksMode;
  install: string[];
  remove: string[];
  approve: string;
  allow: PluginFormat["allow"];
  /** The hooks or the server differ from those of the plugin that this one replaced, which a host may have copied. */
  needs_reinstall: boolean;
  /** There was no plugin in its place before. */
  is_new: boolean;
}

/** What a plugin is written from. */
export interface PluginSource {
  home: string;
  setup: Setup;
  /** The program in its release's folder, beside the Skills. */
  releasedProgram: string;
  server: Launch;
  /** The server is started otherwise than before: with another profile, or an executable after the script. */
  launchChanged: boolean;
}

/** Those that teach a group of tools which is turned off. */
function unwantedSkills(setup: Setup): string[] {
  return TOOL_GROUPS.filter((group) => !enabledGroups(setup).includes(group)).flatMap((group) =>
    SKILLS_OF_GROUP[group]
  );
}

function skillFiles({ setup, releasedProgram }: PluginSource): Record<string, Uint8Array> {
  const folder = join(dirname(releasedProgram), "skills");
  const unwanted = unwantedSkills(setup);
  const names = filesBelow(folder).filter((name) => !unwanted.some((skill) => name.startsWith(`${skill}/`)));
  return Object.fromEntries(names.map((name) => [`skills/${name}`, Deno.readFileSync(join(folder, name))]));
}

/** Hosts copy a plugin away from its installation, so the copy has to say what it is, and on what terms. */
function aboutFiles(host: HookHost, { releasedProgram }: PluginSource): Record<string, string> {
  const readme = `# ${SERVER_NAME}

${DESCRIPTION}

\`${PROGRAM_NAME} init\` ${VERSION} wrote this plugin for ${host}. It connects the host to the server, its hooks and its Skills.

It holds no program: it starts the installation that wrote it, by absolute paths, so it works only on that machine.

To change it, or to see the commands that install and remove it, run \`init\` on that installation again with \`--host ${host}\`. That replaces every file here.

The licence is MIT: see [LICENSE](LICENSE).
`;
  return { [README_FILE]: readme, [LICENCE_FILE]: Deno.readTextFileSync(join(dirname(releasedProgram), LICENCE_FILE)) };
}

/** What the hosts that can install this plugin too need, to run hooks of their own from it. */
function borrowersFiles(host: HookHost, server: Launch, enforce: boolean): Record<string, string> {
  return Object.fromEntries(HOOK_HOST_NAMES.flatMap((borrower) => {
    const { borrows } = HOOK_HOSTS[borrower].plugin;
    if (borrows?.from !== host) return [];
    const hooks = `hooks/${borrower}.json`;
    const mcpServers = { [SERVER_NAME]: serverFor(borrower, server) };
    return [
      [borrows.manifest, prettyJson({ ...PLUGIN_MANIFEST, mcpServers, hooks })],
      [hooks, prettyJson(hookSetting(borrower, server, enforce, true))],
    ];
  }));
}

function pluginTexts(host: HookHost, server: Launch, enforce: boolean): Record<string, string> {
  const format = HOOK_HOSTS[host].plugin;
  const texts = borrowersFiles(host, server, enforce);
  for (const [name, manifest] of Object.entries(format.manifests(serverFor(host, server)))) {
    texts[name] = typeof manifest === "string" ? manifest : prettyJson(manifest);
  }
  texts[format.hooksFile] = prettyJson(hookSetting(host, server, enforce, true));
  return texts;
}

/** Without the Skills. The names are the same for any server. */
export function pluginFileNames(host: HookHost): string[] {
  return [
    ...Object.keys(pluginTexts(host, { command: SERVER_NAME, args: ["serve"] }, false)),
    README_FILE,
    LICENCE_FILE,
  ];
}

export function pluginPathOf(home: string, host: HookHost): string {
  return join(home, PLUGINS_FOLDER, host);
}

const hostCommand = ([command = "", ...args]: string[]): string => commandLine({ command, args });

export function removalCommands(home: string, host: HookHost): string[] {
  return HOOK_HOSTS[host].plugin.remove(pluginPathOf(home, host)).map(hostCommand);
}

export function writePlugin(host: HookHost, source: PluginSource, enforce: boolean, undo: Undo): Plugin {
  const format = HOOK_HOSTS[host].plugin;
  const path = pluginPathOf(source.home, host);
  const texts = pluginTexts(host, source.server, enforce);
  const files = { ...texts, ...aboutFiles(host, source), ...skillFiles(source) };
  const earlierHooks = textIfPresent(join(path, format.hooksFile));
  const existed = earlierHooks !== undefined;
  const hooksChanged = earlierHooks !== texts[format.hooksFile];
  const hasUnwanted = unwantedSkills(source.setup).some((skill) => statIfPresent(join(path, "skills", skill)));
  if (hasUnwanted || !Object.entries(files).every(([name, content]) => holds(join(path, name), content))) {
    undo.beforeReplacing(path);
    replaceDirectory(path, files);
  }
  return {
    host,
    path,
    hooks: hooksMode(enforce),
    install: format.install(path).map(hostCommand),
    remove: removalCommands(source.home, host),
    approve: format.approve,
    allow: format.allow,
    needs_reinstall: existed && (hooksChanged || source.launchChanged),
    is_new: !existed,
  };
}
