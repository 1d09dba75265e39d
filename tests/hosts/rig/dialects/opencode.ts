import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Dialect, MADE_UP_KEY } from "../dialect.ts";
import { PATIENCE_SECONDS } from "../steps.ts";
import { chatCompletions, withSummaryMark } from "./chat_completions.ts";

const TURN = fileURLToPath(new URL("opencode_turn.mjs", import.meta.url));

const MODEL = { tool_call: true, limit: { context: 200_000, output: 8000 } };

const SETTINGS = {
  model: "scripted/scripted",
  autoupdate: false,
  share: "disabled",
  // The host's own loop detection would end a scripted loop before our rule has seen it.
  permission: { doom_loop: "allow" },
  provider: {
    scripted: {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: "{env:SCRIPTED_MODEL_URL}/v1", apiKey: MADE_UP_KEY },
      // A model with the second name is given `apply_patch` in place of `edit` and `write`.
      models: { scripted: MODEL, "gpt-5": MODEL },
    },
  },
};

export const opencode: Dialect = {
  ...chatCompletions,
  // A turn is driven by Node.js, and the other commands are the host's own.
  program: "env",
  fullContextTokens: 199_000,
  furnish(home) {
    const folder = join(home, ".config", "opencode");
    // Its library for plugins looks installed. An install that a host's exit cuts short holds up the next for a minute.
    Deno.mkdirSync(join(folder, "node_modules"), { recursive: true });
    const packages = { "": { dependencies: { "@opencode-ai/plugin": "*" } } };
    Deno.writeTextFileSync(join(folder, "package-lock.json"), JSON.stringify({ packages }));
    Deno.writeTextFileSync(join(folder, "opencode.json"), JSON.stringify(SETTINGS));
  },
  environment: (modelUrl) => ({
    SCRIPTED_MODEL_URL: modelUrl,
    OPENCODE_DISABLE_MODELS_FETCH: "true",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "true",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "true",
    // Before it loads any plugin, the host tries to install its own library for plugins.
    npm_config_offline: "true",
    npm_config_fetch_retries: "0",
  }),
  turnArguments: ({ prompt, resume }) => ["node", TURN, prompt, ...resume ? ["--continue"] : []],
  addServerArguments: (name, { command, args }) => ["opencode", "mcp", "add", name, "--", command, ...args],

  shell: (command, args) => ({ tool: "bash", args: { command, description: "Run it", ...args } }),
  // The shell tool has no background of its own.
  background: (command) => opencode.shell(`(${command}) >/dev/null 2>&1 &`),
  timeOut: (command) => opencode.shell(command, { timeout: PATIENCE_SECONDS * 1000 }),
  mcp: (tool, args, server = "packr") => ({ tool: `${server}_${tool}`.replace(/[^\w-]/g, "_"), args }),
  read: (filePath) => ({ tool: "read", args: { filePath } }),
  write: (filePath, content) => ({ tool: "write", args: { filePath, content } }),
  edit: (filePath, oldString, newString) => ({ tool: "edit", args: { filePath, oldString, newString } }),
  delegate: (
    prompt,
    args,
  ) => [{ tool: "task", args: { description: "Help", prompt, subagent_type: "general", ...args } }],
  subagentEnding: { text: "My part is done." },

  purposeOf: withSummaryMark("summarization agent", 0),
};
