// The person's own ignore file, which usually names what editors and hosts write: .DS_Store, .idea, swap files.
import { join, resolve } from "node:path";
import type { Checkout } from "../../platform/repository.ts";
import { readGitFile } from "./git_index.ts";
import { TreeUnknown } from "./unknown.ts";

/** Git too goes on without a file that it may not read. More files count then, never fewer. */
function textOf(path: string): string {
  try {
    return readGitFile(path).toString();
  } catch (error) {
    if (error instanceof TreeUnknown) return "";
    throw error;
  }
}

/** The last value of core.excludesFile, as git-config(1) spells it. Included files are not read. */
function excludesFileIn(config: string): string | undefined {
  let section = "";
  let value: string | undefined;
  for (const line of config.split("\n")) {
    const [, header, rest = ""] = /^\s*(?:\[([^\]]*)\])?\s*(.*)/.exec(line) ?? [];
    section = header?.toLowerCase() ?? section;
    if (section !== "core") continue;
    value = /^excludesfile\s*=((?:"(?:\\.|[^"\\])*"|[^"#;])*)/i.exec(rest)?.[1] ?? value;
  }
  return value?.trim().replace(/\\(.)|"/g, "$1");
}

/**
 * XDG_CONFIG_HOME and Git's own variables are not read: a host may pass them to a hook and not to the server, and the
 * two must see the same files.
 */
export function personalIgnoreRules({ root, commonDirectory }: Checkout): string {
  const home = Deno.env.get("HOME") || Deno.env.get("USERPROFILE");
  if (!home) return "";
  const strongestFirst = [join(commonDirectory, "config"), join(home, ".gitconfig"), join(home, ".config/git/config")];
  const named = strongestFirst.map((path) => excludesFileIn(textOf(path))).find((value) => value !== undefined);
  const path = named ?? "~/.config/git/ignore";
  return textOf(path.startsWith("~/") ? join(home, path.slice(2)) : resolve(root, path));
}
