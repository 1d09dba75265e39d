import { join } from "node:path";
import { type Answer, type Dialect, eventStream, MADE_UP_KEY } from "../dialect.ts";
import { type Arguments, PATIENCE_SECONDS, type RequestBody } from "../steps.ts";

interface Message {
  parts: { functionResponse?: { id?: string; response: Arguments } }[];
}

const USUAL_PATIENCE_SECONDS = 300;

const SETTINGS = {
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: "gemini-api-key" } },
  // A call cannot set its own time-out, so this one holds for a whole turn. The host fills the variable in.
  tools: { shell: { inactivityTimeout: "$SHELL_PATIENCE_SECONDS" } },
  // Gemini CLI's own loop detection would end a scripted loop before our rule has seen it.
  model: { disableLoopDetection: true },
};

function partOf(body: RequestBody, { reply, id }: Answer): Arguments {
  if ("tool" in reply) return { functionCall: { id, name: reply.tool, args: reply.args ?? {} } };
  // The host asks in JSON who should speak next.
  const wantsJson = (body.generationConfig as Arguments | undefined)?.responseMimeType === "application/json";
  return { text: wantsJson ? JSON.stringify({ next_speaker: "user", reasoning: reply.text }) : reply.text };
}

export const gemini: Dialect = {
  program: "gemini",
  fullContextTokens: 700_000,
  furnish(home) {
    Deno.mkdirSync(join(home, ".gemini"));
    Deno.writeTextFileSync(join(home, ".gemini", "settings.json"), JSON.stringify(SETTINGS));
  },
  environment: (modelUrl, timesOut) => ({
    GEMINI_API_KEY: MADE_UP_KEY,
    GEMINI_CLI_NO_RELAUNCH: "true",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
    GOOGLE_GEMINI_BASE_URL: modelUrl,
    SHELL_PATIENCE_SECONDS: String(timesOut ? PATIENCE_SECONDS : USUAL_PATIENCE_SECONDS),
  }),
  turnArguments({ prompt, resume }) {
    const args = ["--prompt", prompt, "--output-format=stream-json", "--model=gemini-2.5-pro", "--yolo"];
    return resume ? [...args, "--resume=latest"] : args;
  },
  addServerArguments: (name, { command, args }) => ["mcp", "add", "--scope=user", name, command, "--", ...args],

  shell: (command, args) => ({ tool: "run_shell_command", args: { command, ...args } }),
  background: (command) => gemini.shell(command, { is_background: true }),
  timeOut: (command) => gemini.shell(command),
  mcp: (tool, args, server = "packr") => ({ tool: `mcp_${server}_${tool}`, args }),
  read: (file_path) => ({ tool: "read_file", args: { file_path } }),
  write: (file_path, content) => ({ tool: "write_file", args: { file_path, content } }),
  edit: (file_path, old_string, new_string) => ({
    tool: "replace",
    args: { file_path, old_string, new_string, instruction: "Change the line." },
  }),
  delegate: (prompt) => [{ tool: "invoke_agent", args: { prompt, agent_name: "generalist" } }],
  subagentEnding: { tool: "complete_task", args: { result: { response: "My part is done." } } },

  purposeOf({ path, body }) {
    if (path.endsWith(":streamGenerateContent") && body.tools) return "work";
    return JSON.stringify(body.systemInstruction ?? "").includes("<state_snapshot>") ? "summary" : "aside";
  },
  respond({ path, body }, answer) {
    const { inputTokens } = answer;
    if (path.endsWith(":countTokens")) return Response.json({ totalTokens: inputTokens });
    const response = {
      candidates: [{ index: 0, finishReason: "STOP", content: { role: "model", parts: [partOf(body, answer)] } }],
      usageMetadata: { promptTokenCount: inputTokens, candidatesTokenCount: 1, totalTokenCount: inputTokens + 1 },
    };
    return path.endsWith(":streamGenerateContent") ? eventStream([response]) : Response.json(response);
  },
  resultIn(body, id) {
    const parts = (body.contents as Message[]).flatMap((message) => message.parts);
    const result = parts.find((part) => part.functionResponse?.id?.includes(id))?.functionResponse;
    return result && Object.values(result.response).join("\n");
  },
};
