// A session of a host, as its hooks see it. Lines run in real bash, and each event has the form that the host gives it
// (tests/hooks/captured.ts has the originals).
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { runToEnd } from "../../scripts/driver/command.ts";
import { handle } from "../../src/hooks/handling.ts";
import { HOOK_HOSTS } from "../../src/hosts/hosts.ts";
import { launch, scratch } from "./program.ts";

export const HOSTS = ["claude-code", "codex", "gemini"] as const;

/** Gives an event to the `hook` command. */
export const throughProgram = (where) => async (host, event) => {
  const { code, stdout, stderr } = await runToEnd(launch("hook", "--host", host, ...where), JSON.stringify(event));
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
};

/** Gives an event to the same code without starting a program, for tests that send hundreds. */
export const inProcess = (workspace) => async (host, event) => {
  const context = { ...workspace, host, enforce: false, profile: "full" };
  const answer = await handle(HOOK_HOSTS[host].read(event), context);
  return JSON.parse(JSON.stringify(HOOK_HOSTS[host].write(answer, event)));
};

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    const text = typeof content === "string" ? content : JSON.stringify(content);
    Deno.writeTextFileSync(join(root, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

function toldBy(answer) {
  const { additionalContext = "", permissionDecisionReason } = answer.hookSpecificOutput ?? {};
  return {
    agent: additionalContext,
    person: answer.systemMessage ?? "",
    denial: permissionDecisionReason ?? (answer.decision === "deny" ? answer.reason : undefined),
    sentBack: answer.decision === "block" ? answer.reason : undefined,
  };
}

let ticks = 0;

export class SimulatedSession {
  readonly id = crypto.randomUUID();
  readonly #transcript = join(scratch(), "transcript.jsonl");
  /** Added to the environment of each line. */
  env = {};

  constructor(readonly host, readonly cwd, readonly deliver) {}

  #pick(claudeCode, codex, gemini) {
    return { "claude-code": claudeCode, codex, gemini }[this.host];
  }

  async send(hook_event_name, fields = {}) {
    const timestamp = this.host === "gemini" ? new Date(++ticks).toISOString() : undefined;
    const common = { session_id: this.id, cwd: this.cwd, transcript_path: this.#transcript, timestamp };
    return toldBy(await this.deliver(this.host, { ...common, hook_event_name, ...fields }));
  }

  start = () => this.send("SessionStart", { source: "startup" });
  prompt = (prompt = "Go on") =>
    this.send(this.#pick("UserPromptSubmit", "UserPromptSubmit", "BeforeAgent"), { prompt });
  stop = (stop_hook_active = false) => this.send(this.#pick("Stop", "Stop", "AfterAgent"), { stop_hook_active });
  end = () => this.send("SessionEnd");

  #call(tool_name, tool_input, more = {}) {
    return { tool_name, tool_input, tool_use_id: this.host === "gemini" ? undefined : `call-${++ticks}`, ...more };
  }

  shellCall = (command) => this.#call(this.#pick("Bash", "Bash", "run_shell_command"), { command });

  mcpCall(server, tool, input) {
    const name = `mcp__${server}__${tool}`;
    return this.#pick(
      this.#call(name, input, { mcp_server: { name: server } }),
      this.#call(name.replace(/\W/g, "_"), input),
      this.#call(`mcp_${server}_${tool}`, input, { mcp_context: { server_name: server, tool_name: tool } }),
    );
  }

  before = (call) => this.send(this.#pick("PreToolUse", "PreToolUse", "BeforeTool"), call);

  #after = (call, tool_response) =>
    this.send(this.#pick("PostToolUse", "PostToolUse", "AfterTool"), { ...call, tool_response });

  #transcribe(...payloads) {
    appendFileSync(this.#transcript, payloads.map((payload) => `${JSON.stringify({ payload })}\n`).join(""));
  }

  #transcribeReply({ tool_use_id: call_id, tool_input }, output) {
    const request = { name: "exec_command", arguments: JSON.stringify({ cmd: tool_input.command }) };
    this.#transcribe({ type: "function_call", call_id, ...request }, { type: "function_call_output", call_id, output });
  }

  exited(call, code, output = "") {
    if (this.host === "claude-code") {
      if (code === 0) return this.#after(call, { stdout: output, stderr: "", interrupted: false });
      return this.send("PostToolUseFailure", { ...call, error: `Exit code ${code}\n${output}` });
    }
    if (this.host === "gemini") {
      const text = `Output: ${output || "(empty)"}${code === 0 ? "" : `\nExit Code: ${code}`}\nProcess Group PGID: 7`;
      return this.#after(call, {
        llmContent: `<untrusted_context>\n${text}\n</untrusted_context>`,
        returnDisplay: output,
      });
    }
    const item = { type: "CommandExecution", id: call.tool_use_id, cwd: pathToFileURL(this.cwd).href };
    const ending = { exit_code: code, status: code === 0 ? "completed" : "failed", aggregated_output: output };
    this.#transcribe({ type: "item_completed", item: { ...item, ...ending } });
    this.#transcribeReply(call, `Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code ${code}\n`);
    return this.#after(call, output);
  }

  /** The host goes on while the line runs. Codex sends no event for that, so it is found at the next one. */
  leftRunning(call) {
    if (this.host === "claude-code") return this.#after(call, { stdout: "", stderr: "", backgroundTaskId: "b1" });
    if (this.host === "gemini") return this.#after(call, { llmContent: "Command is running in background. PID: 7" });
    this.#transcribeReply(call, "Chunk ID: 1\nWall time: 1 seconds\nProcess running with session ID 7\n");
    return this.exited(this.shellCall("ls"), 0);
  }

  /** Codex has no time-out of its own: it leaves the line running. */
  timedOut(call) {
    if (this.host === "codex") return this.leftRunning(call);
    if (this.host === "gemini") return this.#after(call, { llmContent: "Command was automatically cancelled" });
    return this.send("PostToolUseFailure", { ...call, error: "Exit code 143\nCommand timed out after 1s" });
  }

  /** Another hook denied it. Gemini CLI shows nothing of that. */
  refused(call) {
    if (this.host === "gemini") return toldBy({});
    if (this.host === "claude-code") {
      const tool_response = `PreToolUse:${call.tool_name} hook error: no`;
      return this.send("PostToolBatch", { tool_calls: [{ ...call, tool_response }] });
    }
    this.#transcribeReply(call, "Command blocked by PreToolUse hook: no");
    return this.exited(this.shellCall("ls"), 0);
  }

  answered(call, text = "ok") {
    const content = [{ type: "text", text }];
    return this.#after(call, this.#pick(content, { content }, { llmContent: content }));
  }

  /** Runs the line unless it is denied. Its commands in the background are waited for. */
  async shell(line) {
    const call = this.shellCall(line);
    const before = await this.before(call);
    if (before.denial) return before;
    const env = { PATH: `${join(this.cwd, "bin")}:${Deno.env.get("PATH")}`, ...this.env };
    const { status, stdout, stderr } = spawnSync("bash", ["-c", line], { cwd: this.cwd, env, encoding: "utf8" });
    return { ...await this.exited(call, status ?? 137, (stdout + stderr).trim()), exitCode: status };
  }

  /** With the host's editing tool. */
  async write(path, content) {
    const call = this.#call(this.#pick("Write", "apply_patch", "write_file"), { file_path: join(this.cwd, path) });
    await this.before(call);
    writeFiles(this.cwd, { [path]: content });
    return this.#after(
      call,
      this.#pick({}, "Exit code: 0\nWall time: 0 seconds\nOutput:\nDone", { llmContent: "Done" }),
    );
  }
}
