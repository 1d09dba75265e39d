// A session of a host, as its hooks see it. Lines run in real bash, and each event has the form that the host gives it
// (tests/hooks/captured.ts has the originals). On Windows the program reads the lines of Codex and Gemini CLI as
// PowerShell, so a test that runs there gives those hosts only lines that mean the same in both shells.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { runToEnd } from "../../scripts/driver/command.ts";
import { answerEvent } from "../../src/hooks/engine.ts";
import { Deadline } from "../../src/platform/clock.ts";
import { isWindows, launch, scratch } from "./program.ts";

export const HOSTS = ["claude-code", "codex", "gemini"] as const;

/** Gives an event to the `hook` command. */
export const throughProgram = (where) => async (host, event) => {
  const { code, stdout, stderr } = await runToEnd(launch("hook", "--host", host, ...where), JSON.stringify(event));
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
};

/** Gives an event to the same code without starting a program, for tests that send hundreds. */
export const inProcess = (workspace, deadlineMs = 8000) => async (host, event) => {
  const options = { host, enforce: false, profile: "full", workspace: () => Promise.resolve(workspace) };
  return JSON.parse(JSON.stringify(await answerEvent(event, options, new Deadline(deadlineMs))));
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

/** On Windows it is Git's, as for Claude Code: the `bash` on PATH may be the one that starts WSL. */
function bashProgram() {
  if (!isWindows) return "bash";
  return join(execFileSync("git", ["--exec-path"], { encoding: "utf8" }).trim(), "../../../bin/bash.exe");
}

let ticks = 0;

export class SimulatedSession {
  id = crypto.randomUUID();
  /** Only a subagent has one. */
  agentId;
  /** What Claude Code lists at a stop, by its ID. */
  #running = new Map();
  readonly #transcript = join(scratch(), "transcript.jsonl");
  /** Added to the environment of each line. */
  env = {};

  constructor(readonly host, public cwd, public deliver) {}

  #pick(claudeCode, codex, gemini) {
    return { "claude-code": claudeCode, codex, gemini }[this.host];
  }

  async send(hook_event_name, fields = {}) {
    const timestamp = this.host === "gemini" ? new Date(++ticks).toISOString() : undefined;
    const common = { session_id: this.id, cwd: this.cwd, transcript_path: this.#transcript, timestamp };
    const subagent = this.agentId && { agent_id: this.agentId, agent_type: "general-purpose" };
    return toldBy(await this.deliver(this.host, { ...common, ...subagent, hook_event_name, ...fields }));
  }

  start = () => this.send("SessionStart", { source: "startup" });
  prompt = (prompt = "Go on") =>
    this.send(this.#pick("UserPromptSubmit", "UserPromptSubmit", "BeforeAgent"), { prompt });
  stop = (stop_hook_active = false, { last_assistant_message } = {}) =>
    this.send(this.#pick("Stop", "Stop", "AfterAgent"), {
      stop_hook_active,
      ...this.#pick(
        { last_assistant_message, background_tasks: [...this.#running.values()] },
        { last_assistant_message },
        { prompt_response: last_assistant_message },
      ),
    });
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

  async #bash(line) {
    const PATH = join(this.cwd, "bin") + delimiter + Deno.env.get("PATH");
    const env = { PATH, ...isWindows && { SystemRoot: Deno.env.get("SystemRoot") }, ...this.env };
    const child = spawn(bashProgram(), ["-c", line], { cwd: this.cwd, env, stdio: ["ignore", "pipe", "pipe"] });
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status, output: (stdout + stderr).trim() };
  }

  /**
   * Runs the line unless it is denied. Its commands in the background are waited for. Between the line's two events,
   * `first` happens before its commands and `last` after them.
   */
  async shell(line, { first, last } = {}) {
    const call = this.shellCall(line);
    const before = await this.before(call);
    if (before.denial) return before;
    await first?.();
    const { status, output } = await this.#bash(line);
    await last?.();
    return { ...await this.exited(call, status ?? 137, output), exitCode: status };
  }

  /** Claude Code tells the model that something in the background has ended, in the form of a prompt. */
  #notify(id, call, fields) {
    this.#running.delete(id);
    const all = { "task-id": id, "tool-use-id": call.tool_use_id, "output-file": this.#outputOf(id), ...fields };
    const lines = Object.entries(all).map(([name, value]) => `<${name}>${value}</${name}>`);
    return this.prompt(["<task-notification>", ...lines, "</task-notification>"].join("\n"));
  }

  #outputOf = (id) => join(dirname(this.#transcript), "tasks", `${id}.output`);

  /** In Claude Code. The line runs when `finish` is called, and `last` happens between its end and the notice. */
  async inBackground(command, description = undefined) {
    const call = this.#call("Bash", { command, description, run_in_background: true });
    const id = `b${++ticks}`;
    const title = description ?? command;
    await this.before(call);
    this.#running.set(id, { id, type: "shell", status: "running", description: title, command });
    const response = { stdout: "", stderr: "", interrupted: false };
    const told = await this.#after(call, {
      ...response,
      backgroundTaskId: id,
      backgroundOutputPath: this.#outputOf(id),
    });
    const finish = async ({ last } = {}) => {
      const { status: code, output } = await this.#bash(command);
      writeFiles(dirname(this.#outputOf(id)), { [`${id}.output`]: output });
      await last?.();
      const [status, how] = code === 0
        ? ["completed", "completed (exit code 0)"]
        : ["failed", `failed with exit code ${code}`];
      return this.#notify(id, call, { status, summary: `Background command "${title}" ${how}` });
    };
    return { ...told, finish };
  }

  /** In Claude Code, which runs it in the background until its `finish` is called. */
  async subagent(cwd = this.cwd) {
    const [id, description, type] = [`a${++ticks}`, "Edit", "general-purpose"];
    const call = this.#call("Agent", { description, prompt: "Edit it", subagent_type: type });
    const child = Object.assign(new SimulatedSession(this.host, cwd, this.deliver), { id: this.id, agentId: id });
    this.#running.set(id, { id, type: "subagent", status: "running", description, agent_type: type });
    await child.send("SubagentStart");
    await this.#after(call, { isAsync: true, status: "async_launched", agentId: id, description });
    const finish = async (result = "Done.") => {
      const background_tasks = [...this.#running.values()];
      await child.send("SubagentStop", { stop_hook_active: false, last_assistant_message: result, background_tasks });
      return this.#notify(id, call, { status: "completed", summary: `Agent "${description}" finished`, result });
    };
    return Object.assign(child, { finish });
  }

  /** With the host's editing tool. */
  async write(path, content) {
    const call = this.#call(
      this.#pick("Write", "apply_patch", "write_file"),
      this.host === "codex"
        ? { command: `*** Begin Patch\n*** Update File: ${path}\n*** End Patch\n` }
        : { file_path: join(this.cwd, path) },
    );
    await this.before(call);
    writeFiles(this.cwd, { [path]: content });
    return this.#after(
      call,
      this.#pick({}, "Exit code: 0\nWall time: 0 seconds\nOutput:\nDone", { llmContent: "Done" }),
    );
  }
}
