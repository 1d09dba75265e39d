// An agent in Claude Code, as the program sees one: a server connection, and hook events around each call.
import type { JsonObject } from "../../src/platform/json.ts";
import { type Launch, withArguments } from "../../src/platform/program.ts";
import type { Session } from "./client.ts";
import { runToEnd } from "./command.ts";

interface HookAnswer {
  hookSpecificOutput?: { updatedInput?: JsonObject };
}

export class HookedAgent {
  readonly #session = crypto.randomUUID();
  #proof: JsonObject = {};

  /** `hook` runs the hook command on the server's workspace, but for its --host. */
  constructor(readonly server: Session, readonly hook: Launch, readonly folder: string) {}

  async #tell(hook_event_name: string, fields: JsonObject): Promise<HookAnswer> {
    const event = { session_id: this.#session, cwd: this.folder, hook_event_name, ...fields };
    const launch = withArguments(this.hook, ["--host", "claude-code"]);
    const { code, stdout, stderr } = await runToEnd(launch, JSON.stringify(event));
    if (code !== 0) throw new Error(stderr);
    return JSON.parse(stdout) as HookAnswer;
  }

  async start(name: string): Promise<void> {
    await this.#tell("SessionStart", { source: "startup" });
    const call = { tool_name: "mcp__packr__onboard", tool_input: {}, tool_use_id: crypto.randomUUID() };
    this.#proof = (await this.#tell("PreToolUse", call)).hookSpecificOutput?.updatedInput ?? {};
    await this.call("onboard", { name, model_type: "coder" });
  }

  call(tool: string, args: JsonObject): Promise<JsonObject> {
    return this.server.call(tool, { ...this.#proof, ...args });
  }

  /** Tells of a command without running it. With no exit code, its end is never seen. */
  async shell(command: string, exitCode?: number): Promise<void> {
    const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: crypto.randomUUID() };
    await this.#tell("PreToolUse", call);
    if (exitCode === 0) await this.#tell("PostToolUse", { ...call, tool_response: { stdout: "", stderr: "" } });
    if (exitCode) await this.#tell("PostToolUseFailure", { ...call, error: `Exit code ${exitCode}` });
  }
}
