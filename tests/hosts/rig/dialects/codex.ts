import { join } from "node:path";
import { commandLine } from "../../../../src/platform/shell.ts";
import { type Answer, type Content, type Dialect, eventStream, MADE_UP_KEY, textOf } from "../dialect.ts";
import { type Arguments, PATIENCE_SECONDS, type RequestBody, type ToolCall } from "../steps.ts";

interface Item {
  call_id?: string;
  output?: Content;
}

const SETTINGS = `
# Wait for every server. By default, one that takes over a second to start is missing from the first requests.
mcp_optional_startup_grace_ms = 0
# With no network, Codex would spend seconds of every exit trying to send these.
analytics.enabled = false
`;

const itemsOf = (body: RequestBody): Item[] => (body.input ?? []) as Item[];

const plainName = (name: string): string => name.replace(/\W/g, "_");

function patch(lines: string[]): ToolCall {
  return { tool: "apply_patch", args: ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n") };
}

function outputItem({ reply, id }: Answer): Arguments {
  if ("text" in reply) {
    return {
      type: "message",
      id: `msg_${id}`,
      role: "assistant",
      content: [{ type: "output_text", text: reply.text }],
    };
  }
  const call = { call_id: id, name: reply.tool, namespace: reply.namespace };
  if (typeof reply.args === "string") return { type: "custom_tool_call", ...call, input: reply.args };
  return { type: "function_call", ...call, arguments: JSON.stringify(reply.args ?? {}) };
}

const withDefaultModel: Dialect = {
  program: "codex",
  fullContextTokens: 260_000,
  furnish(home) {
    Deno.mkdirSync(join(home, ".codex"));
    Deno.writeTextFileSync(join(home, ".codex", "config.toml"), SETTINGS);
  },
  environment: () => ({ SCRIPTED_MODEL_KEY: MADE_UP_KEY }),
  // The model is named in the arguments, not in config.toml, so that two sessions in one home can each have their own.
  turnArguments({ prompt, modelUrl, resume, servers }) {
    const provider = `{name="scripted",base_url="${modelUrl}/v1",env_key="SCRIPTED_MODEL_KEY",wire_api="responses"}`;
    const model = ["-c", "model_provider=scripted", "-c", `model_providers.scripted=${provider}`];
    const permissions = ["--sandbox=danger-full-access", "--dangerously-bypass-hook-trust", "--skip-git-repo-check"];
    for (const name of servers) permissions.push("-c", `mcp_servers.${name}.default_tools_approval_mode="approve"`);
    const session = resume ? ["resume", "--last"] : [];
    return ["exec", "--json", ...model, ...permissions, "--enable=multi_agent_v2", ...session, prompt];
  },
  addServerArguments: (name, { command, args }) => ["mcp", "add", name, "--", command, ...args],

  shell: (cmd, args) => ({ tool: "exec_command", args: { cmd, ...args } }),
  // Codex has one way for both: it stops waiting, and the command runs on.
  background: (command) => codex.shell(command, { yield_time_ms: 250 }),
  timeOut: (command) => codex.shell(command, { yield_time_ms: PATIENCE_SECONDS * 1000 }),
  mcp: (tool, args, server = "packr") => ({ namespace: `mcp__${plainName(server)}`, tool: plainName(tool), args }),
  read: (path) =>
    path.endsWith(".png")
      ? { tool: "view_image", args: { path } }
      : codex.shell(commandLine({ command: "cat", args: [path] })),
  write: (path, content) =>
    patch([`*** Add File: ${path}`, ...content.trimEnd().split("\n").map((line) => `+${line}`)]),
  edit: (path, from, to) => patch([`*** Update File: ${path}`, "@@", `-${from}`, `+${to}`]),
  delegate: (message) => [
    { namespace: "collaboration", tool: "spawn_agent", args: { message, task_name: "part", fork_turns: "none" } },
    { namespace: "collaboration", tool: "wait_agent", args: { timeout_ms: 120_000 } },
  ],
  subagentEnding: { text: "My part is done." },

  purposeOf({ path, body }) {
    if (!path.endsWith("/responses")) return "aside";
    return JSON.stringify(itemsOf(body).slice(-1)).includes("CONTEXT CHECKPOINT COMPACTION") ? "summary" : "work";
  },
  respond(_request, answer) {
    const id = `resp_${answer.id}`;
    const usage = { input_tokens: answer.inputTokens, output_tokens: 1, total_tokens: answer.inputTokens + 1 };
    return eventStream([
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item: outputItem(answer) },
      { type: "response.completed", response: { id, usage } },
    ]);
  },
  resultIn(body, id) {
    const output = itemsOf(body).find((item) => item.call_id === id && item.output !== undefined)?.output;
    return output === undefined ? undefined : textOf(output);
  },
};

/** This model calls each tool itself. */
export const codex: Dialect = {
  ...withDefaultModel,
  turnArguments: (setup) => withDefaultModel.turnArguments(setup).toSpliced(1, 0, "--model=gpt-5.5"),
};

/** A script that the host waits for, however busy the machine is. */
export function script(source: string): ToolCall {
  return { tool: "exec", args: `// @exec: {"yield_time_ms": 100000}\n${source}` };
}

function inScript({ tool, namespace, args = {} }: ToolCall): ToolCall {
  return script(`text(await tools.${namespace ? `${namespace}__${tool}` : tool}(${JSON.stringify(args)}));`);
}

/** The default model writes scripts that call the tools. It starts subagents directly. */
export const codexWithScripts: Dialect = {
  ...withDefaultModel,
  shell: (...args) => inScript(codex.shell(...args)),
  background: (command) => inScript(codex.background(command)),
  timeOut: (command) => inScript(codex.timeOut(command)),
  mcp: (...args) => inScript(codex.mcp(...args)),
  read: (path) => inScript(codex.read(path)),
  write: (...args) => inScript(codex.write(...args)),
  edit: (...args) => inScript(codex.edit(...args)),
};
