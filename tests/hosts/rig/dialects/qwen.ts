import { join } from "node:path";
import { type Dialect, MADE_UP_KEY } from "../dialect.ts";
import { PATIENCE_SECONDS } from "../steps.ts";
import { chatCompletions, withSummaryMark } from "./chat_completions.ts";

const SETTINGS = {
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: "openai" } },
  // Its memory agent would ask the scripted model for steps of its own.
  memory: { enableManagedAutoMemory: false },
};

// With no plugin too, the host often loses the output of a command that prints and ends at once. So the shell that it
// starts waits a moment before it exits. Bash expands this variable, and its own children do not get it.
const LINGERING = {
  name: ".linger",
  text: `unset BASH_ENV\n[[ $BASH_EXECUTION_STRING = *" hook "* ]] || trap "sleep 0.2" EXIT\n`,
};

const SUMMARY = { text: "<state_snapshot>The work so far.</state_snapshot>" };

export const qwen: Dialect = {
  ...chatCompletions,
  program: "qwen",
  fullContextTokens: 170_000,
  furnish(home) {
    Deno.mkdirSync(join(home, ".qwen"));
    Deno.writeTextFileSync(join(home, ".qwen", "settings.json"), JSON.stringify(SETTINGS));
    Deno.writeTextFileSync(join(home, LINGERING.name), LINGERING.text);
  },
  environment: (modelUrl) => ({
    OPENAI_API_KEY: MADE_UP_KEY,
    OPENAI_BASE_URL: `${modelUrl}/v1`,
    OPENAI_MODEL: "mock",
    BASH_ENV: `$HOME/${LINGERING.name}`,
  }),
  // Only plain text output has a hook's message to the person.
  turnArguments: ({ prompt, resume }) => ["--prompt", prompt, "--yolo", ...resume ? ["--continue"] : []],
  addServerArguments: (name, { command, args }) => ["mcp", "add", "--scope=user", name, command, ...args],

  // The host ends a turn at the fifth identical call, and no setting stops that. A model words each one afresh.
  shell: (command, args) => ({
    tool: "run_shell_command",
    args: { command, description: `Step ${crypto.randomUUID()}`, ...args },
  }),
  background: (command) => qwen.shell(command, { is_background: true }),
  timeOut: (command) => qwen.shell(command, { timeout: PATIENCE_SECONDS * 1000 }),
  // The model is not sent MCP tools. It looks them up, and calls them through this one.
  mcp: (tool, args, server = "packr") => ({
    tool: "tool_call",
    args: { name: `mcp__${server}__${tool.replaceAll(".", "_")}`, arguments: args },
  }),
  read: (file_path) => ({ tool: "read_file", args: { file_path } }),
  write: (file_path, content) => ({ tool: "write_file", args: { file_path, content } }),
  edit: (file_path, old_string, new_string) => ({ tool: "edit", args: { file_path, old_string, new_string } }),
  delegate: (prompt, args) => [{
    tool: "agent",
    args: {
      prompt,
      description: "A part of the task",
      subagent_type: "general-purpose",
      run_in_background: false,
      ...args,
    },
  }],
  subagentEnding: { text: "My part is done." },

  purposeOf: withSummaryMark("produce the <state_snapshot>", -1),
  // It throws away a summary in any other form.
  respond: (request, answer) =>
    chatCompletions.respond(request, qwen.purposeOf(request) === "summary" ? { ...answer, reply: SUMMARY } : answer),
};
