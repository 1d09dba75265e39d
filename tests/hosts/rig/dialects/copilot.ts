import { dirname, join } from "node:path";
import { type Dialect, MADE_UP_KEY } from "../dialect.ts";
import { chatCompletions, withSummaryMark } from "./chat_completions.ts";

export const copilot: Dialect = {
  ...chatCompletions,
  program: "copilot",
  fullContextTokens: 125_000,
  furnish() {},
  environment: (modelUrl) => ({
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_MODEL: "scripted",
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_API_KEY: MADE_UP_KEY,
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    // The program unpacks itself on its first run, so every home shares one cache.
    XDG_CACHE_HOME: join(dirname(Deno.env.get("PACKR_HOST_PROGRAMS") ?? ""), ".cache"),
  }),
  turnArguments({ prompt, resume, servers }) {
    const allowed = ["shell", "write", "packr", ...servers].map((tool) => `--allow-tool=${tool}`);
    // The host refuses to be told both.
    return ["--prompt", prompt, "--allow-all-paths", ...allowed, resume ? "--continue" : "--trust-folder"];
  },
  addServerArguments: (name, { command, args }) => ["mcp", "add", name, "--", command, ...args],

  shell: (command, args) => ({ tool: "bash", args: { command, description: "Run it", ...args } }),
  // A headless turn does not end while any other kind of command runs.
  background: (command) => copilot.shell(command, { mode: "async", detach: true }),
  // The host waits for at least 30 s, and then leaves the command running, as it does this one.
  timeOut: (command) => copilot.background(command),
  mcp: (tool, args, server = "packr") => ({ tool: `${server}-${tool.replaceAll(".", "-")}`, args }),
  read: (path) => ({ tool: "view", args: { path } }),
  write: (path, file_text) => ({ tool: "create", args: { path, file_text } }),
  edit: (path, old_str, new_str) => ({ tool: "edit", args: { path, old_str, new_str } }),
  delegate: (prompt, args) => [{
    tool: "task",
    args: { prompt, name: "part", description: "A part", agent_type: "general-purpose", mode: "sync", ...args },
  }],
  subagentEnding: { text: "My part is done." },

  purposeOf: withSummaryMark("<overview>", -1),
};
