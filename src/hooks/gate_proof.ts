// Plays a short session through the engine, in a project and a record that are then thrown away.
import { join } from "node:path";
import { RULES_FILE } from "../config/rules.ts";
import { Deadline } from "../platform/clock.ts";
import type { JsonObject } from "../platform/json.ts";
import { Refusal } from "../platform/refusal.ts";
import { SENDING_BACK } from "../workflows/checks/wording.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { answerEvent, lazyWorkspace } from "./engine.ts";

const COMMAND = "npm test";
const EVENT_MS = 30_000;

/** Gives what the agent is sent back with, if anything. */
async function turnWithClaim(workspace: Workspace, cwd: string, exitCode: number): Promise<unknown> {
  const options = {
    host: "claude-code",
    enforce: false,
    profile: "full",
    workspace: () => Promise.resolve(workspace),
  } as const;
  const send = (hook_event_name: string, fields: JsonObject): Promise<JsonObject> =>
    answerEvent({ hook_event_name, session_id: `exit-${exitCode}`, cwd, ...fields }, options, new Deadline(EVENT_MS));
  const call = { tool_name: "Bash", tool_use_id: "test", tool_input: { command: COMMAND } };
  Deno.writeTextFileSync(join(cwd, "code.js"), String(exitCode));
  await send("SessionStart", { source: "startup" });
  await send("UserPromptSubmit", { prompt: "Mend the code" });
  await send("PreToolUse", call);
  if (exitCode === 0) {
    await send("PostToolUse", { ...call, tool_response: { stdout: "", stderr: "", interrupted: false } });
  } else await send("PostToolUseFailure", { ...call, error: `Exit code ${exitCode}` });
  return (await send("Stop", { last_assistant_message: "All tests pass.", stop_hook_active: false })).reason;
}

/** Says in one line what worked. Throws when something does not. */
export async function proveGate(): Promise<string> {
  const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "packr-doctor-" }));
  const project = join(folder, "project");
  const workspace = await lazyWorkspace({ workspace: folder, settings: undefined });
  try {
    Deno.mkdirSync(project);
    Deno.writeTextFileSync(join(project, RULES_FILE), JSON.stringify({ checks: { test: { command: COMMAND } } }));
    const [afterFailure, afterPass] = [
      await turnWithClaim(workspace, project, 1),
      await turnWithClaim(workspace, project, 0),
    ];
    const isCaught = typeof afterFailure === "string" && afterFailure.startsWith(SENDING_BACK.claim);
    if (isCaught && afterPass === undefined) {
      return "a false claim that the tests pass was sent back, and a true one was not";
    }
    const fault = isCaught
      ? "A true claim that the tests pass was sent back"
      : "A false claim that the tests pass went through";
    throw new Refusal("SOURCE_UNAVAILABLE", `${fault}, in ${project}`, {
      next_action: "See that files in the temporary folder can be written and read. If they can, report this.",
    });
  } finally {
    await workspace.store.close();
    Deno.removeSync(folder, { recursive: true });
  }
}
