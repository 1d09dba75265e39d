// Answers a hook that has nothing to do. This file is bundled whole with its imports, so none of them may load lazily.
import { noteHostActivity } from "../config/state_directory.ts";
import { workspaceOfInstallation } from "../config/installation.ts";
import { workspaceOfRegistration } from "../config/registration_file.ts";
import { HOOK_HOSTS, type HookHost } from "../hosts/hosts.ts";
import { isIdle } from "../hooks/idleness.ts";
import type { JsonObject } from "../platform/json.ts";

/** The hook's command line as we write it for a host. Any other is left to the full parser. */
interface HookLine {
  host: HookHost;
  enforce: boolean;
  workspace(): string;
}

const WORKSPACE_FROM: Record<string, (value: string, digest?: string) => string> = {
  "--workspace": (folder) => folder,
  "--installation": workspaceOfInstallation,
  "--registration": workspaceOfRegistration,
};

function hookLineIn(args: string[]): HookLine | undefined {
  const words = args.filter((word) => word !== "--enforce");
  const options = new Map<string, string>();
  for (let place = 0; place < words.length; place += 2) options.set(words[place] as string, words[place + 1] ?? "");
  const host = options.get("--host") ?? "";
  const [location = "", ...others] = [...options.keys()].filter((name) =>
    !["--host", "--profile", "--settings", "--registration-sha256"].includes(name)
  );
  if (!Object.hasOwn(HOOK_HOSTS, host) || !Object.hasOwn(WORKSPACE_FROM, location) || others.length > 0) {
    return undefined;
  }
  return {
    host: host as HookHost,
    enforce: words.length < args.length,
    workspace: () => WORKSPACE_FROM[location]!(options.get(location) as string, options.get("--registration-sha256")),
  };
}

/** Returns whether it answered. `args` start with the command's name. */
export function answerIfIdle(args: string[], input: JsonObject): boolean {
  const line = hookLineIn(args.slice(1));
  if (!line) return false;
  const { host, enforce } = line;
  try {
    const [event, root] = [HOOK_HOSTS[host].read(input), line.workspace()];
    if (!event || !isIdle(event, { host, enforce, root })) return false;
    noteHostActivity(root, host, "hook");
  } catch {
    // The hook command meets the same fault, and knows what to say of it and what to deny.
    return false;
  }
  console.log("{}");
  return true;
}
