import { fileURLToPath } from "node:url";
import manifest from "../../deno.json" with { type: "json" };

export const PROGRAM_NAME = "packr-agent-mcp";
/** Short, because hosts prefix it to tool names under a length cap, and with no underscore, which some split at. */
export const SERVER_NAME = "packr";
export const DESCRIPTION = "Makes an AI agent's work resumable, checkable and trustworthy.";
export const VERSION: string = manifest.version;

/** Older runtimes carry an SQLite that can corrupt a write-ahead log under concurrent writers. */
export const MINIMUM_DENO = "2.9.6";

export function isSupportedDeno(version: string): boolean {
  // A numeric collation would do this in one call, and takes several milliseconds to load.
  const padded = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(6, "0"));
  return padded(version) >= padded(MINIMUM_DENO);
}

/** `portable` is the script form, which any Deno runs; a compiled program has its compiler's target. */
export const TARGET: string = Deno.build.standalone ? Deno.build.target : "portable";

export const IS_WINDOWS: boolean = Deno.build.os === "windows";

/** A thread has no main module, and is started from the same file. */
export function entryUrl(): string {
  return Deno.mainModule ?? location.href;
}

export function programPath(): string {
  return Deno.realPathSync(Deno.build.standalone ? Deno.execPath() : fileURLToPath(entryUrl()));
}

/** On Unix the program may neither start processes nor load libraries. Windows pipes and ACLs need everything. */
export function permissionFlags(os: string): string[] {
  if (os === "windows") return ["--allow-all"];
  return ["--allow-read", "--allow-write", "--allow-net", "--allow-env", "--allow-sys"];
}

export const RUNTIME_FLAGS: string[] = [
  // A project in the working directory must not change how the portable script runs.
  "--no-config",
  "--no-lock",
  "--no-prompt",
  // A young heap large enough to start without collecting, and no larger; and an old one that grows in small steps.
  "--v8-flags=--min-semi-space-size=8,--max-semi-space-size=8,--heap-growing-percent=30",
];

export interface Launch {
  command: string;
  args: string[];
}

export function withArguments({ command, args }: Launch, more: string[]): Launch {
  return { command, args: [...args, ...more] };
}

/** How to start a packaged program, by absolute paths and with no shell. */
export function launchOf(path: string, args: string[]): Launch {
  if (!path.endsWith(".js") && !path.endsWith(".ts")) return { command: path, args };
  const flags = path.endsWith(".js") ? RUNTIME_FLAGS : [];
  return { command: Deno.execPath(), args: ["run", ...flags, ...permissionFlags(Deno.build.os), path, ...args] };
}
