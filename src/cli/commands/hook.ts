import { databasePathOf, noteHostActivity } from "../../config/state_directory.ts";
import { isInPostgres } from "../../config/record_marks.ts";
import { loadSetup, type Setup } from "../../config/setup.ts";
import type { Answer } from "../../hosts/event.ts";
import { handle } from "../../hooks/handling.ts";
import { HOOK_HOSTS, type HookHost } from "../../hosts/hosts.ts";
import { parseEvent } from "../../hosts/large_events.ts";
import { denyPersonCommand } from "../../hooks/person_commands.ts";
import { sleep } from "../../platform/clock.ts";
import type { JsonObject } from "../../platform/json.ts";
import { Refusal } from "../../platform/refusal.ts";
import { adviceWhenBusy } from "../../store/lock_holder.ts";
import { openWorkspace, requireFolder } from "../../workspace/workspace.ts";
import { defineCommand, oneOf } from "../command.ts";
import { LOCATION_OPTIONS, locationOf } from "../location.ts";
import { print } from "../output.ts";
import { PROFILE_OPTION } from "../profile_option.ts";
import { MAX_EVENT_BYTES, readStdin } from "../stdin.ts";

const STORE_DEADLINE_MS = 5000;

async function giveUp(setup: Setup): Promise<never> {
  await sleep(STORE_DEADLINE_MS);
  throw new Refusal("STORE_BUSY", `The hook waited ${STORE_DEADLINE_MS} ms for the store`, {
    next_action: adviceWhenBusy(isInPostgres(setup) ? undefined : databasePathOf(setup.root)),
  });
}

/** Hosts hide or abridge a hook's failure, and this one lasts until a person acts. */
function sayIfOutdated(error: unknown): Answer {
  if (!(error instanceof Refusal && error.code === "STORE_TOO_NEW")) throw error;
  return {
    message: `Packr is not recording or enforcing anything here, because this hook is older than its store. ` +
      `${error.message}. Upgrade packr-agent-mcp where the hook runs.`,
  };
}

/** Most answers say nothing to the model, and those do not wait for the tool list to load. */
async function forCompactProfile(answer: Answer, setup: Setup): Promise<Answer> {
  if (!answer.context && !answer.denial) return answer;
  const { withWayToUnlistedTools } = await import("../../toolsets/unlisted_tools.ts");
  const completed = (text: string | undefined): string | undefined => text && withWayToUnlistedTools(text, setup);
  return { ...answer, context: completed(answer.context), denial: completed(answer.denial) };
}

export const command = defineCommand({
  options: {
    host: { value: "HOST", choices: Object.keys(HOOK_HOSTS), help: Object.keys(HOOK_HOSTS).join(", ") },
    enforce: { help: "Deny a paused agent's file edits and commands" },
    profile: { ...PROFILE_OPTION.profile, help: "The profile that the host's server has; default full" },
    ...LOCATION_OPTIONS,
  },
  details: "A host runs this with one event on standard input; host-config prints the entry.",
  example: "--host claude-code --enforce --workspace /srv/project",
  // Hosts take exit code 2 as an order to block, which a mistyped hook must not give.
  usageExitCode: 1,
  async run(values) {
    const host = oneOf("--host", values.host, Object.keys(HOOK_HOSTS) as HookHost[]);
    const location = locationOf(values);
    const input = await parseEvent(readStdin(MAX_EVENT_BYTES));
    if (input === undefined) throw new Refusal("INVALID_ARGUMENTS", "The hook event on standard input is not JSON");
    const event = HOOK_HOSTS[host].read(input);
    if (!event) return print("{}");
    const reply = (answer: Answer): void => print(JSON.stringify(HOOK_HOSTS[host].write(answer, input as JsonObject)));
    // It comes before the setup is read, so that it holds where that is broken.
    const denial = await denyPersonCommand(event);
    if (denial) return reply(denial);
    let setup: Setup | undefined;
    try {
      setup = await loadSetup(location, { skipRegistrationSchema: true });
      requireFolder(setup);
      const workspace = openWorkspace(setup);
      noteHostActivity(setup.root, host, "hook");
      const context = { ...workspace, host, enforce: values.enforce ?? false, profile: values.profile ?? "full" };
      const answer = await Promise.race([handle(event, context), giveUp(setup)]);
      reply(values.profile === "compact" ? await forCompactProfile(answer, setup) : answer);
      // The answer is given, and a second one would spoil it.
      await workspace.store.close().catch(() => {});
    } catch (error) {
      const { denyIfGuarded } = await import("../../hooks/once_fallback.ts");
      reply(await denyIfGuarded(event, host, setup?.root, error) ?? sayIfOutdated(error));
    }
  },
});
