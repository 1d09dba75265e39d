import type { HostConfiguration } from "../../../install/hosts/configuration.ts";
import { type HostName, HOSTS } from "../../../install/hosts/entries.ts";
import { print } from "../../output.ts";

export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

export const ENFORCE_OPTION = { enforce: { help: "Hooks deny a paused agent's file edits and commands" } } as const;

export function printConfiguration({ files, hooks }: HostConfiguration): void {
  files.forEach(({ path, content }, index) => {
    print(
      `\n${index > 0 ? "Optional hooks, so that governance sees every tool call. " : ""}Merge this into ${path}:\n`,
    );
    print(content.trimEnd());
  });
  if (hooks === "advising") {
    print("\nThese hooks only advise. With --enforce they deny a paused agent's edits and commands.");
  }
}
