import type { HooksMode, HostConfiguration } from "../../../install/hosts/configuration.ts";
import type { Plugin } from "../../../install/hosts/plugins.ts";
import { print } from "../../output.ts";

export const ENFORCE_OPTION = { enforce: { help: "Hooks deny a paused agent's file edits and commands" } } as const;

function printHooksMode(hooks: HooksMode): void {
  if (hooks !== "advising") return;
  print("\nThese hooks only advise a paused agent. With --enforce they deny its edits and commands.");
}

export function printSection(heading: string, lines: string[]): void {
  print(`\n${heading}\n`);
  for (const line of lines) print(`  ${line}`);
}

export function printPlugin({ install, remove, approve, allow, hooks }: Plugin): void {
  printSection("Install the plugin:", install);
  print(`\n${approve}`);
  printSection(
    `Optional: to allow our tools without prompts, merge this into ${allow.path}:`,
    allow.content.split("\n"),
  );
  printSection("To remove the plugin, which keeps the record:", remove);
  printHooksMode(hooks);
}

/** For a plugin that was written earlier, and that the host may hold a copy of. */
export function printRewrittenPlugin({ host, install, remove, approve, needs_reinstall }: Plugin): void {
  if (!needs_reinstall) return print(`\nThe ${host} plugin runs this setup from its next session, with no reinstall.`);
  printSection(`The ${host} plugin has changed. If it is installed, install it afresh:`, [
    ...remove,
    ...install,
  ]);
  print(`\n${approve}`);
}

export function printConfiguration({ files, hooks }: HostConfiguration): void {
  for (const [index, { path, content }] of files.entries()) {
    // The first file names the server, and any other holds the hooks.
    const preface = index > 0 ? "Optional hooks, so that governance sees every tool call. " : "";
    print(`\n${preface}Merge this into ${path}:\n`);
    print(content.trimEnd());
  }
  printHooksMode(hooks);
}
