import { dirname, join } from "node:path";
import { enabledGroups, type Setup } from "../../config/setup.ts";
import type { PluginFormat } from "../../hosts/host.ts";
import { HOOK_HOSTS, type HookHost } from "../../hosts/hosts.ts";
import { filesBelow, statIfPresent } from "../../platform/files.ts";
import type { Launch } from "../../platform/program.ts";
import { commandLine } from "../../platform/shell.ts";
import { prettyJson } from "../../platform/text.ts";
import { TOOL_GROUPS } from "../../tools/tool.ts";
import { replaceDirectory } from "../replacing.ts";
import type { Undo } from "../undo.ts";
import { hookSetting, type HooksMode, hooksMode } from "./configuration.ts";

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

/** The release's Skills, less those that teach a group of tools which is turned off. */
function skillFiles({ setup, releasedProgram }: PluginSource): Record<string, Uint8Array> {
  const folder = join(dirname(releasedProgram), "skills");
  const disabled = TOOL_GROUPS.filter((group) => !enabledGroups(setup).includes(group));
  const unwanted = disabled.flatMap((group) => SKILLS_OF_GROUP[group]);
  const names = filesBelow(folder).filter((name) => !unwanted.some((skill) => name.startsWith(`${skill}/`)));
  return Object.fromEntries(names.map((name) => [`skills/${name}`, Deno.readFileSync(join(folder, name))]));
}

function textIfPresent(path: string): string | undefined {
  return statIfPresent(path) && Deno.readTextFileSync(path);
}

export function writePlugin(host: HookHost, source: PluginSource, enforce: boolean, undo: Undo): Plugin {
  const format = HOOK_HOSTS[host].plugin;
  const path = join(source.home, "plugins", host);

  const texts: Record<string, string> = {};
  for (const [name, manifest] of Object.entries(format.manifests(source.server))) texts[name] = prettyJson(manifest);
  texts[format.hooksFile] = prettyJson(hookSetting(host, source.server, enforce, true));
  const existed = statIfPresent(path) !== undefined;
  const hooksChanged = textIfPresent(join(path, format.hooksFile)) !== texts[format.hooksFile];
  undo.beforeReplacing(path);
  replaceDirectory(path, { ...texts, ...skillFiles(source) });

  const hostCommand = (args: string[]): string => commandLine({ command: format.program, args });
  return {
    host,
    path,
    hooks: hooksMode(enforce),
    install: format.install(path).map(hostCommand),
    remove: format.remove.map(hostCommand),
    approve: format.approve,
    allow: format.allow,
    needs_reinstall: existed && (hooksChanged || source.launchChanged),
  };
}
