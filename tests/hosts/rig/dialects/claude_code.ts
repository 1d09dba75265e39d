import { type Answer, type Content, type Dialect, eventStream, MADE_UP_KEY, textOf } from "../dialect.ts";
import { type Arguments, PATIENCE_SECONDS, type RequestBody } from "../steps.ts";

interface Message {
  role: string;
  content: string | { tool_use_id?: string; content?: Content }[];
}

const OUR_SERVER = "plugin_packr_packr";

const messagesOf = (body: RequestBody): Message[] => (body.messages ?? []) as Message[];

function blockOf({ reply, id }: Answer): { opening: Arguments; delta: Arguments; stop_reason: string } {
  if ("text" in reply) {
    return {
      opening: { type: "text", text: "" },
      delta: { type: "text_delta", text: reply.text },
      stop_reason: "end_turn",
    };
  }
  return {
    opening: { type: "tool_use", id, name: reply.tool, input: {} },
    delta: { type: "input_json_delta", partial_json: JSON.stringify(reply.args ?? {}) },
    stop_reason: "tool_use",
  };
}

export const claudeCode: Dialect = {
  program: "claude",
  fullContextTokens: 975_000,
  furnish() {},
  environment: (modelUrl) => ({
    ANTHROPIC_API_KEY: MADE_UP_KEY,
    ANTHROPIC_BASE_URL: modelUrl,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  }),
  turnArguments({ prompt, resume, servers }) {
    const allowed = [
      "Agent",
      "Bash",
      "Edit",
      "Read",
      "Write",
      ...[OUR_SERVER, ...servers].map((name) => `mcp__${name}`),
    ];
    const permissions = ["--permission-mode=default", `--allowedTools=${allowed.join()}`];
    const args = ["--print", prompt, "--output-format=stream-json", "--verbose", ...permissions];
    return resume ? [...args, "--continue"] : args;
  },
  addServerArguments: (name, { command, args }) => ["mcp", "add", "--scope=user", name, "--", command, ...args],

  shell: (command, args) => ({ tool: "Bash", args: { command, ...args } }),
  background: (command) => claudeCode.shell(command, { run_in_background: true }),
  timeOut: (command) => claudeCode.shell(command, { timeout: PATIENCE_SECONDS * 1000 }),
  mcp: (tool, args, server = OUR_SERVER) => ({ tool: `mcp__${server}__${tool.replaceAll(".", "_")}`, args }),
  read: (file_path) => ({ tool: "Read", args: { file_path } }),
  write: (file_path, content) => ({ tool: "Write", args: { file_path, content } }),
  edit: (file_path, old_string, new_string) => ({ tool: "Edit", args: { file_path, old_string, new_string } }),
  delegate: (prompt, args) => [{
    tool: "Agent",
    args: {
      prompt,
      description: "A part of the task",
      subagent_type: "general-purpose",
      run_in_background: false,
      ...args,
    },
  }],
  subagentEnding: { text: "My part is done." },

  purposeOf({ path, body }) {
    if (path.endsWith("/count_tokens")) return "aside";
    const latest = messagesOf(body).findLast(({ role }) => role === "user");
    if (JSON.stringify(latest ?? "").includes("create a detailed summary")) return "summary";
    return Array.isArray(body.tools) && body.tools.length > 0 ? "work" : "aside";
  },
  respond({ path, body }, answer) {
    const usage = { input_tokens: answer.inputTokens, output_tokens: 1 };
    if (path.endsWith("/count_tokens")) return Response.json(usage);
    const { opening, delta, stop_reason } = blockOf(answer);
    const message = { type: "message", id: `msg_${answer.id}`, role: "assistant", model: body.model, usage };
    if (!body.stream) return Response.json({ ...message, content: [{ ...opening, text: delta.text }], stop_reason });
    return eventStream([
      { type: "message_start", message: { ...message, content: [] } },
      { type: "content_block_start", index: 0, content_block: opening },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ]);
  },
  resultIn(body, id) {
    const blocks = messagesOf(body).flatMap(({ content }) => typeof content === "string" ? [] : content);
    const result = blocks.find((block) => block.tool_use_id === id);
    return result && textOf(result.content ?? "");
  },
};
