// The program's first step. An executable holds this file and its imports as one small module of their own, so nothing
// here may import lazily, and only plain data may pass from here to the rest: see scripts/release/compile.ts.
import { noteHostActivity } from "../config/host_activity.ts";
import { workspaceOfInstallation } from "../config/installation.ts";
import { workspaceOfRegistration } from "../config/registration_file.ts";
import { readEvent } from "../hooks/events.ts";
import { type HookHost, TRANSLATORS } from "../hooks/hosts.ts";
import { isIdle } from "../hooks/idleness.ts";
import { isObject, parseJson } from "../platform/json.ts";
import { MAX_EVENT_BYTES, readAtMost } from "./stdin.ts";

/** A larger event is rare, and would be parsed twice. */
const MAX_IDLE_EVENT_BYTES = 262_144;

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

function hookLineIn([command, ...args]: string[]): HookLine | undefined {
  if (command !== "hook") return undefined;
  const words = args.filter((word) => word !== "--enforce");
  const options = new Map<string, string>();
  for (let place = 0; place < words.length; place += 2) options.set(words[place] as string, words[place + 1] ?? "");
  const host = options.get("--host") ?? "";
  const [location = "", ...others] = [...options.keys()].filter((name) =>
    !["--host", "--profile", "--settings", "--registration-sha256"].includes(name)
  );
  if (!Object.hasOwn(TRANSLATORS, host) || !Object.hasOwn(WORKSPACE_FROM, location) || others.length > 0) {
    return undefined;
  }
  return {
    host: host as HookHost,
    enforce: words.length < args.length,
    workspace: () => WORKSPACE_FROM[location]!(options.get(location) as string, options.get("--registration-sha256")),
  };
}

function hasNothingToDo({ host, enforce, workspace }: HookLine, bytes: Uint8Array): boolean {
  const input = bytes.length <= MAX_IDLE_EVENT_BYTES && parseJson(new TextDecoder().decode(bytes));
  if (!isObject(input)) return false;
  // Other events are hardly ever idle, and to read one of Codex's is to read its transcript.
  const name = String(input.hook_event_name);
  if (TRANSLATORS[host].moments[name] !== "before_tool" && name !== "PostToolBatch") return false;
  const event = readEvent(input, TRANSLATORS[host]);
  const root = workspace();
  if (!event || !isIdle(event, { host, enforce, root })) return false;
  noteHostActivity(root, host, "hook");
  return true;
}

/** `input` is what was taken from standard input, if anything was. */
export function answerIfIdle(args: string[]): { isAnswered: boolean; input?: Uint8Array } {
  let input: Uint8Array | undefined;
  try {
    const line = hookLineIn(args);
    if (!line) return { isAnswered: false };
    input = readAtMost(MAX_EVENT_BYTES + 1);
    if (!hasNothingToDo(line, input)) return { isAnswered: false, input };
    console.log("{}");
    return { isAnswered: true };
  } catch {
    // The hook command meets the same fault, and knows what to say of it and what to deny.
    return { isAnswered: false, input };
  }
}
