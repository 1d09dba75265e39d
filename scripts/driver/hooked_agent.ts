// An agent in Claude Code, as the program sees one: a server connection, and hook events around each call.
import { join } from "node:path";
import type { JsonObject } from "../../src/platform/json.ts";
import { type Launch, withArguments } from "../../src/platform/program.ts";
import type { Session } from "./client.ts";
import { runToEnd } from "./command.ts";

interface HookAnswer {
  hookSpecificOutput?: { updatedInput?: JsonObject };
  decision?: string;
  reason?: string;
}

/** What a shell gives for a command that was killed. */
const KILLED = 137;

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

  /** Gives the code with which a call is refused, or undefined if it is not. */
  async refusalOf(tool: string, args: JsonObject): Promise<string | undefined> {
    const { body } = await this.server.send<{ error?: { code: string } }>(tool, { ...this.#proof, ...args });
    return body.error?.code;
  }

  async beginTurn(prompt: string): Promise<void> {
    await this.#tell("UserPromptSubmit", { prompt });
  }

  /** Gives the words with which the agent is sent back, or undefined if it may stop. */
  async endTurn(last_assistant_message: string): Promise<string | undefined> {
    const { decision, reason } = await this.#tell("Stop", { last_assistant_message, stop_hook_active: false });
    return decision === "block" ? reason : undefined;
  }

  async writeFile(name: string, content: string): Promise<void> {
    const file_path = join(this.folder, name);
    const call = { tool_name: "Write", tool_input: { file_path, content }, tool_use_id: crypto.randomUUID() };
    await this.#tell("PreToolUse", call);
    Deno.writeTextFileSync(file_path, content);
    await this.#tell("PostToolUse", { ...call, tool_response: {} });
  }

  /** Runs a line in Deno's own shell, which every system has, and gives its exit code. */
  async run(command: string): Promise<number> {
    const call = await this.#beforeLine(command);
    const { code } = await runToEnd({ command: Deno.execPath(), args: ["task", "--eval", command] }, "", this.folder);
    const exitCode = code ?? KILLED;
    await this.#afterLine(call, exitCode);
    return exitCode;
  }

  /** Tells of a command without running it. With no exit code, its end is never seen. */
  async shell(command: string, exitCode?: number): Promise<void> {
    const call = await this.#beforeLine(command);
    if (exitCode !== undefined) await this.#afterLine(call, exitCode);
  }

  async #beforeLine(command: string): Promise<JsonObject> {
    const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: crypto.randomUUID() };
    await this.#tell("PreToolUse", call);
    return call;
  }

  async #afterLine(call: JsonObject, exitCode: number): Promise<void> {
    if (exitCode === 0) await this.#tell("PostToolUse", { ...call, tool_response: { stdout: "", stderr: "" } });
    else await this.#tell("PostToolUseFailure", { ...call, error: `Exit code ${exitCode}` });
  }
}
