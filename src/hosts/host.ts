// What a host's folder has to provide, and the pieces from which the hosts' settings are made.
import type { JsonObject } from "../platform/json.ts";
import { DESCRIPTION, type Launch, SERVER_NAME, VERSION } from "../platform/program.ts";
import { prettyJson } from "../platform/text.ts";
import type { HostAbilities } from "../tools/host_abilities.ts";
import type { Answer, HookEvent } from "./event.ts";

/** How the engine hears a host, and answers it. */
export interface Host {
  /** Undefined for an event that is none of our business. Throws INVALID_ARGUMENTS if it is no event at all. */
  read(input: unknown): HookEvent | undefined;
  /** `input` is the event that is answered. */
  write(answer: Answer, input: JsonObject): JsonObject;
}

export interface HostFile {
  /** Where the content goes, in words that a person can follow. */
  path: string;
  content: string;
}

/** What every host has, with or without hooks: a way to be told of our server, and its habits as an MCP client. */
export interface McpHost {
  /** What a person pastes into the host's settings. `hooks` is the host's own `hookSetting`, if it has one. */
  files(server: Launch, hooks?: JsonObject): HostFile[];
  /** The `clientInfo.name` of its handshake, if we need to recognise it. */
  clientName?: string;
  /** It drops or refuses a tool whose name has a dot. */
  rejectsDots?: true;
  /** Its model would not see our refusals if tools had output schemas. */
  rejectsOutputSchemas?: true;
  /** It sends the model every tool's whole definition with every request, so its plugin is `compact` by default. */
  sendsAllTools?: true;
  /** Whether it sent this event to a hook that was written for another host. */
  recognises?(event: JsonObject): boolean;
  /** The session that the `_meta` of a tool's call names, in this host's way. */
  sessionIn?(meta: JsonObject): HostAbilities["session"];
  /**
   * Present if its calls name no session and its hooks cannot add arguments, so that a hook has to leave word for the
   * server. It names the running host, and gives the same in a hook's process as in the server's.
   */
  instance?(): string;
}

export interface Subscription {
  /** By the host's name for it. */
  event: string;
  /** The host starts the hook only for tools whose names match this regular expression, anywhere in the name. */
  matcher?: string;
  /** Present if the event only observes, so that a plugin may send it to the server: the fields that we then need. */
  fields?: string[];
  /** In seconds, where the host allows this event less than the others. */
  timeout?: number;
}

/** What one host wants of a plugin, and what it asks of the person who installs one. */
export interface PluginFormat {
  /** The files that describe the plugin and its server, by relative path. An object is written as JSON. */
  manifests(server: Launch): Record<string, JsonObject | string>;
  /** The relative path at which the host looks for a plugin's hook setting. */
  hooksFile: string;
  /** The words of each command, in order. */
  install(folder: string): string[][];
  remove(folder: string): string[][];
  /** What the host still asks once the plugin is installed. */
  approve: string;
  /** What to check when the host uses the server and runs no hook. */
  silentHooks: string;
  /**
   * Present if it also installs another host's plugin, whose hooks it would only half run. There it looks first for
   * this manifest, which points it to hooks of its own.
   */
  borrows?: { from: string; manifest: string };
  /** The optional setting that lets our tools run without a prompt. */
  allow: HostFile;
}

export interface HostWithHooks extends Host, McpHost {
  /** The matchers must let through every call that the engine would act on. */
  subscriptions(enforce: boolean): Subscription[];
  /**
   * The setting that runs `launch` at these events. Only a plugin is sure of its server's name, so only there do events
   * go to the server.
   */
  hookSetting(launch: Launch, events: Subscription[], isPlugin: boolean): JsonObject;
  /** The event that a call of the hook tool carries. Undefined unless the host sent it as a hook that only observes. */
  eventOfHookCall?(fields: JsonObject, meta: unknown): JsonObject | undefined;
  /** Only for a host whose hooks others load too: whether this event cannot be its own. */
  disowns?(event: JsonObject): boolean;
  /** It denies a call whose hook fails, so there a failure must look like an answer with nothing to say. */
  deniesOnFailure?: true;
  /** What a hook prints for what `write` gave, one object to a line, if the host wants more than that one. */
  printed?(answer: JsonObject): JsonObject[];
  plugin: PluginFormat;
}

export const HOOK_TIMEOUT_SECONDS = 10;

export const PLUGIN_MANIFEST = { name: SERVER_NAME, version: VERSION, description: DESCRIPTION };

/** Each plugin's folder is also a marketplace of the same name, which lists only that plugin. */
export const PLUGIN_ID = `${SERVER_NAME}@${SERVER_NAME}`;

export function jsonFile(path: string, content: JsonObject): HostFile {
  return { path, content: prettyJson(content) };
}

export function stdioServers(server: Launch): JsonObject {
  return { [SERVER_NAME]: { type: "stdio", ...server } };
}

/** Every event that `moments` names, with its matcher if it has one. */
export function subscriptionsTo(moments: Record<string, unknown>, matchers: Record<string, string>): Subscription[] {
  return Object.keys(moments).map((event) => ({ event, matcher: matchers[event] }));
}

/** Matches what a before-hook can deny, reserve or give a proof: shells, every MCP tool, and edits when it enforces. */
export function guardedTools(tools: Record<"shell" | "edit", string[]>, mcpPrefix: string, enforce: boolean): string {
  const names = enforce ? [...tools.shell, ...tools.edit] : tools.shell;
  return `^(${names.join("|")})$|^${mcpPrefix}`;
}
