// The door by which a host that starts a process for each event reaches the engine.
import { answerEvent, type HookOptions, lazyWorkspace } from "../../hooks/engine.ts";
import { hasHooks, HOOK_HOST_NAMES as HOSTS, HOOK_HOSTS, type Sender, senderOf } from "../../hosts/hosts.ts";
import { FIELD_BYTES } from "../../hosts/event.ts";
import { Deadline, sleep } from "../../platform/clock.ts";
import { type JsonObject, parseJson } from "../../platform/json.ts";
import { Refusal } from "../../platform/refusal.ts";
import { decodeText, printable } from "../../platform/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { defineCommand, oneOf, readStdin, runCommand } from "../command.ts";
import { LOCATION_OPTIONS, locationOf } from "../location.ts";
import { PROFILE_OPTION } from "../profile_option.ts";

/** An event carries a tool's whole output, which may hold images. */
const MAX_EVENT_BYTES = 64 * 1_048_576;

/** Hosts wait 10 s, counted from before this process started. */
const ANSWER_WITHIN_MS = 8000;

/** A host acts on an answer only when the process has ended, and a store that hangs while it opens never closes. */
const CLOSE_WITHIN_MS = 50;

/** Undefined if it is not JSON. */
async function parseEvent(bytes: Uint8Array): Promise<unknown> {
  if (bytes.length <= FIELD_BYTES) return parseJson(decodeText(bytes));
  return (await import("../../hosts/large_events.ts")).parseLargeEvent(bytes);
}

/** Most hosts show the person that a hook failed, and go on. For one that would deny the call, it only warns. */
async function answerToFailure(error: unknown, sender: Sender): Promise<JsonObject> {
  if (!hasHooks(sender) || !HOOK_HOSTS[sender].deniesOnFailure) throw error;
  const { reportedRefusal } = await import("../../platform/internal_errors.ts");
  (await import("../output.ts")).warnOfRefusal(reportedRefusal(error, "command hook").body());
  return {};
}

export const command = defineCommand({
  options: {
    host: { value: "HOST", choices: HOSTS, help: HOSTS.join(", ") },
    enforce: { help: "Deny a paused agent's file edits and commands" },
    profile: { ...PROFILE_OPTION.profile, help: "The profile that the host's server has; default full" },
    ...LOCATION_OPTIONS,
  },
  details: "A host runs this with one event on standard input; host-config prints the entry.",
  example: "--host claude-code --enforce --workspace /srv/project",
  // Hosts take exit code 2 as an order to block, which a mistyped hook must not give.
  usageExitCode: 1,
  async run(values) {
    const { enforce = false, profile = "full" } = values;
    const [host, location] = [oneOf("--host", values.host, HOSTS), locationOf(values)];
    const input = await parseEvent(readStdin(MAX_EVENT_BYTES));
    if (input === undefined) throw new Refusal("INVALID_ARGUMENTS", "The hook event on standard input is not JSON");
    let workspace: Workspace | undefined;
    const options: HookOptions = {
      host,
      enforce,
      profile,
      workspace: async () => workspace = await lazyWorkspace(location),
    };
    const sender = senderOf(input, host);
    const answer = await answerEvent(input, options, new Deadline(ANSWER_WITHIN_MS - performance.now()))
      .catch((error) => answerToFailure(error, sender));
    const lines = hasHooks(sender) && HOOK_HOSTS[sender].printed?.(answer) || [answer];
    for (const line of lines) console.log("%s", printable(JSON.stringify(line)));
    // The answer is given, and a failure now would void it.
    await Promise.race([workspace?.store.close().catch(() => {}), sleep(CLOSE_WITHIN_MS)]);
  },
});

/** `args` are those after the command's name. Returns the exit code. */
export function runHook(args: string[]): Promise<number> {
  return runCommand("hook", command, args);
}

/** The server's thread shares this command's bundle. */
export function threadSide(): Promise<typeof import("../../hooks/thread_side.ts")> {
  return import("../../hooks/thread_side.ts");
}
