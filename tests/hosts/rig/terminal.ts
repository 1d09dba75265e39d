// A host as a person uses it: in a terminal, which tmux provides, and with its approval prompts.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { JsonObject } from "../../../src/platform/json.ts";
import { type Dialect, MADE_UP_KEY } from "./dialect.ts";
import { claudeCode } from "./dialects/claude_code.ts";
import { codex, codexWithScripts } from "./dialects/codex.ts";
import { gemini } from "./dialects/gemini.ts";
import { opencode } from "./dialects/opencode.ts";
import { bareEnvironment, type Host, type Way } from "./host.ts";
import { ScriptedModel } from "./model.ts";
import type { Step } from "./steps.ts";

const PROMPT = "Do the scripted task.";
const DEADLINE_MS = 40_000;

/** A host ignores keys that come as a prompt opens, and takes an Enter that follows text at once for a paste. */
const SETTLING_MS = 1000;

/** At a terminal Codex also asks for a session's title, in a set format. */
function withTitles(dialect: Dialect): Dialect {
  const wantsFormat = (body: JsonObject) => Boolean((body.text as JsonObject | undefined)?.format);
  return { ...dialect, purposeOf: (request) => wantsFormat(request.body) ? "aside" : dialect.purposeOf(request) };
}

const DIALECTS: Record<Way, Dialect> = {
  "claude-code": claudeCode,
  codex: withTitles(codex),
  "codex-scripts": withTitles(codexWithScripts),
  gemini,
  opencode,
};

/** Answers the questions of a first start, and returns the arguments. */
function prepare({ name, way, home, project }: Host, modelUrl: string): string[] {
  if (name === "gemini") return ["--model=gemini-2.5-pro", "--prompt-interactive", PROMPT];
  if (name === "opencode") return ["opencode", "--prompt", PROMPT];
  if (name === "claude-code") {
    const path = join(home, ".claude.json");
    const answers = {
      ...existsSync(path) ? JSON.parse(Deno.readTextFileSync(path)) : {},
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [MADE_UP_KEY.slice(-20)] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    };
    Deno.writeTextFileSync(path, JSON.stringify(answers));
    return ["--permission-mode=default", PROMPT];
  }
  const trust = `\n[projects.${JSON.stringify(project)}]\ntrust_level = "trusted"\n`;
  Deno.writeTextFileSync(join(home, ".codex", "config.toml"), trust, { append: true });
  const headless = DIALECTS[way].turnArguments({ prompt: PROMPT, modelUrl, resume: false, servers: [] });
  const kept = headless.filter((arg) => !/^(exec$|--json|--skip-git|--sandbox)/.test(arg));
  return ["--ask-for-approval=on-request", "--sandbox=read-only", "-c", "check_for_update_on_startup=false", ...kept];
}

export class Terminal implements AsyncDisposable {
  readonly model: ScriptedModel;
  readonly #host: Host;
  readonly #socket = join(Deno.makeTempDirSync(), "tmux");

  private constructor(host: Host, steps: Step[]) {
    this.#host = host;
    this.model = new ScriptedModel(DIALECTS[host.way], host.project, PROMPT, steps);
  }

  static async open(host: Host, steps: Step[]): Promise<Terminal> {
    const terminal = new Terminal(host, steps);
    const command = [DIALECTS[host.way].program, ...prepare(host, terminal.model.url)];
    await terminal.#tmux("new-session", "-d", "-x", "120", "-y", "40", "-c", host.project, ...command);
    return terminal;
  }

  /** Keys by tmux's names for them, such as Escape. Anything else is typed. */
  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.#tmux("send-keys", key);
      await pause(SETTLING_MS);
    }
  }

  async until(condition: RegExp | (() => boolean)): Promise<void> {
    for (const deadline = Date.now() + DEADLINE_MS;; await pause(200)) {
      const screen = await this.#tmux("capture-pane", "-p");
      if (condition instanceof RegExp ? condition.test(screen) : condition()) return await pause(SETTLING_MS);
      assert(Date.now() < deadline, `Waited in vain for ${condition}:\n${screen}`);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // A host that is only hung up on goes on writing to its home while that is removed. tmux ends with its last pane.
    Deno.kill(-Number(await this.#tmux("display-message", "-p", "#{pane_pid}")), "SIGKILL");
    await pause(SETTLING_MS);
    await this.model[Symbol.asyncDispose]();
    Deno.removeSync(join(this.#socket, ".."), { recursive: true });
  }

  async #tmux(...args: string[]): Promise<string> {
    const env = { ...bareEnvironment(this.#host.home), ...DIALECTS[this.#host.way].environment(this.model.url, false) };
    const command = new Deno.Command("tmux", { args: ["-S", this.#socket, ...args], clearEnv: true, env });
    const { success, stdout, stderr } = await command.output();
    assert(success, new TextDecoder().decode(stderr));
    return new TextDecoder().decode(stdout);
  }
}
