// Gives recorded events to the hook engine, in the form that Claude Code would.
import { readShellLine } from "../../../src/adapters/shell/line.ts";
import { answerEvent } from "../../../src/hooks/engine.ts";
import { Deadline } from "../../../src/platform/clock.ts";
import type { JsonObject } from "../../../src/platform/json.ts";
import type { Workspace } from "../../../src/workspace/workspace.ts";
import type { Checkouts } from "./checkouts.ts";
import type { Edit, OtherCall, Shell } from "./sessions.ts";

/** Long, so that a busy machine changes no figure. */
const DEADLINE_MS = 60_000;
const SUBAGENT = { agent_id: "a1", agent_type: "general-purpose" };
const COMMITS = /\bgit (-C \S{1,200} )?commit\b/;

export interface Said {
  agent?: string;
  person?: string;
  sentBack?: string;
}

type Call = Edit | OtherCall | Shell;
type Ending = [eventName: string, fields: object];

const succeeded = (tool_response: object): Ending => ["PostToolUse", { tool_response }];
const failed = (error: string): Ending => ["PostToolUseFailure", { error }];

export class Host {
  readonly id = crypto.randomUUID();
  #calls = 0;
  #hasSubagent = false;
  #background: { id: string; command: string }[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly checkouts: Checkouts,
    private readonly roots: string[],
  ) {}

  async #send(hook_event_name: string, fields: object = {}): Promise<Said> {
    const cwd = this.checkouts.pathOf(this.roots[0] as string);
    const answer = await answerEvent(
      { session_id: this.id, cwd, hook_event_name, ...fields },
      { host: "claude-code", enforce: false, profile: "full", workspace: () => Promise.resolve(this.workspace) },
      new Deadline(DEADLINE_MS),
    );
    return {
      agent: (answer.hookSpecificOutput as JsonObject | undefined)?.additionalContext as string | undefined,
      person: answer.systemMessage as string | undefined,
      sentBack: answer.decision === "block" ? answer.reason as string : undefined,
    };
  }

  async start(): Promise<void> {
    await this.#send("SessionStart", { source: "startup" });
  }

  /** The end of a background line is not recorded. It is taken to come by the next turn, and shows no exit code. */
  async turn(by: "person" | "host"): Promise<void> {
    const notices = this.#background.splice(0).map(({ id }) =>
      `<task-notification><task-id>${id}</task-id><tool-use-id>${id}</tool-use-id><status>completed</status>` +
      `<summary>Background command "A line" completed</summary></task-notification>`
    ).join("\n");
    if (notices || by === "host") {
      await this.#send("UserPromptSubmit", { prompt: notices || "<teammate-message>Done</teammate-message>" });
    }
    if (by === "person") await this.#send("UserPromptSubmit", { prompt: "Go on" });
  }

  async stop(last_assistant_message: string, stop_hook_active: boolean): Promise<Said> {
    const background_tasks = this.#background.map((task) => ({ ...task, type: "shell", status: "running" }));
    if (this.#hasSubagent) await this.#send("SubagentStop", { ...SUBAGENT, stop_hook_active: false, background_tasks });
    this.#hasSubagent = false;
    return await this.#send("Stop", { stop_hook_active, last_assistant_message, background_tasks });
  }

  /** `run` does what the call did, between its two events. */
  async #call(event: Call, tool: object, run: (id: string) => Ending, cwd?: string): Promise<Said> {
    if (event.subagent && !this.#hasSubagent) await this.#send("SubagentStart", SUBAGENT);
    this.#hasSubagent ||= event.subagent === true;
    const who = { ...event.subagent && SUBAGENT, ...cwd && { cwd } };
    const call = { ...tool, tool_use_id: `call-${++this.#calls}` };
    await this.#send("PreToolUse", { ...who, ...call });
    if (event.status === "refused") {
      const tool_response = "Permission for this tool use was denied";
      return await this.#send("PostToolBatch", { ...who, tool_calls: [{ ...call, tool_response }] });
    }
    const [name, fields] = run(call.tool_use_id);
    if (event.status !== "unfinished") return await this.#send(name, { ...who, ...call, ...fields });
    return await this.#send("PostToolUseFailure", { ...who, ...call, error: "Interrupted", is_interrupt: true });
  }

  async edit(event: Edit): Promise<void> {
    for (const path of event.paths.length > 0 ? event.paths : ["/elsewhere/notes"]) {
      const tool_input = { file_path: this.checkouts.pathOf(path), new_string: `call ${event.call}` };
      await this.#call(event, { tool_name: "Edit", tool_input }, () => {
        if (event.status !== "ok") return failed(`result ${event.result}`);
        this.checkouts.edit(path);
        return succeeded({ result: event.result });
      });
    }
  }

  async other(event: OtherCall): Promise<void> {
    const tool = {
      tool_name: event.tool === "mcp" ? "mcp__other__tool" : event.tool,
      tool_input: { call: event.call },
    };
    const result = `result ${event.result}`;
    await this.#call(event, tool, () => event.status === "error" ? failed(result) : succeeded({ result }));
  }

  #shellEnding({ status, exit, output, result, subagent }: Shell, id: string, command: string): Ending {
    const stdout = this.checkouts.rewrite(output ?? `result ${result}`);
    const response = { stdout, stderr: "", interrupted: false };
    if (status === "background") {
      if (!subagent) this.#background.push({ id, command });
      return succeeded({ ...response, stdout: "", backgroundTaskId: id });
    }
    if (exit === 0) return succeeded(response);
    if (typeof exit === "number") return failed(`Exit code ${exit}\n${stdout}`);
    // This is the host's one way to show the output of a line that ended, and no code.
    return status === "error" ? failed(stdout) : succeeded({ ...response, returnCodeInterpretation: "Unknown" });
  }

  shell(event: Shell): Promise<Said> {
    const { checkouts } = this;
    const [command, folder] = [checkouts.rewrite(event.line), checkouts.pathOf(event.folder)];
    const read = readShellLine(command, { folder, dialect: "bash" });
    for (const path of [folder, ...read.readable ? read.foldersEntered : []]) checkouts.makeFolder(path);
    // Lines that differ only in text that was removed from the record must not look like repeats.
    const tool_input = { command, description: `call ${event.call}` };
    return this.#call(event, { tool_name: "Bash", tool_input }, (id) => {
      for (const change of event.changes ?? []) checkouts.apply(change);
      const root = this.roots.findLast((root) => `${event.folder}/`.startsWith(`${root}/`));
      if (root && event.status === "ok" && COMMITS.test(event.line)) checkouts.commit(root);
      return this.#shellEnding(event, id, command);
    }, folder);
  }
}
