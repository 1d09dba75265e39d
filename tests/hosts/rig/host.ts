import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { requireEmptyNetwork } from "../../../scripts/hosts/namespace.ts";
import type { Launch } from "../../../src/platform/program.ts";
import { commandLine } from "../../../src/platform/shell.ts";
import { scratch } from "../../support/program.ts";
import type { Dialect } from "./dialect.ts";
import { claudeCode } from "./dialects/claude_code.ts";
import { codex, codexWithScripts } from "./dialects/codex.ts";
import { copilot } from "./dialects/copilot.ts";
import { gemini } from "./dialects/gemini.ts";
import { opencode } from "./dialects/opencode.ts";
import { qwen } from "./dialects/qwen.ts";
import { type Received, ScriptedModel } from "./model.ts";
import type { Step } from "./steps.ts";

const DIALECTS = { "claude-code": claudeCode, codex, gemini, copilot, opencode, qwen } satisfies Record<
  string,
  Dialect
>;

export type HostName = keyof typeof DIALECTS;
export const HOST_NAMES = Object.keys(DIALECTS) as HostName[];

/** A host, and how its model calls tools. Plain "codex" calls them directly. */
export type Way = HostName | "codex-scripts";
export const EVERY_WAY: Way[] = [...HOST_NAMES, "codex-scripts"];

const DEADLINE_MS = 120_000;
const SHOWN_OUTPUT_CHARS = 4000;

/** Where a host's own commands are told that the model is. They never ask it. */
const NO_MODEL = "http://127.0.0.1:0";

export interface TurnOptions {
  prompt?: string;
  /** Continues the latest session of the project. */
  resume?: boolean;
  /** Once this resolves the host is killed outright, and its later steps stay unplayed. */
  killWhen?: Promise<unknown>;
}

export interface Turn {
  /** Every request that the model got, oldest first. */
  requests: Received[];
  /** The first request for a step, as it was sent: all that the model knows when the turn starts. */
  opening: string;
  /** The host's stdout and stderr. */
  output: string;
  /** What the model was told that a step returned. The step is the very object that was given to `run`. */
  resultOf(step: Step): string;
  /** The same, for a step that was played several times. */
  resultsOf(step: Step): string[];
}

interface Ended {
  code: number | null;
  output: string;
}

/** The whole environment of a host, so that nothing of the person who runs the tests reaches it. */
export function bareEnvironment(home: string): Record<string, string> {
  requireEmptyNetwork();
  const programs = Deno.env.get("PACKR_HOST_PROGRAMS");
  assert(programs, "Run these tests with `deno task test:hosts`, which installs the hosts");
  return {
    HOME: home,
    LANG: "C.UTF-8",
    PATH: `${programs}:/usr/local/bin:/usr/bin:/bin`,
    SHELL: "/bin/bash",
    TERM: "dumb",
  };
}

function killGroup(leader: number): void {
  try {
    Deno.kill(-leader, "SIGKILL");
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

/** A real host, with a throwaway home and an empty project. Turns may run at once: each is a session with its own model. */
export class Host {
  readonly name: HostName;
  readonly home: string = scratch();
  readonly project: string = scratch();
  /** Like a system's own temporary folder, and unlike the other two, its path holds no space. */
  readonly #temporary: string = Deno.makeTempDirSync({ dir: Deno.env.get("PACKR_SCRATCH") });
  readonly #dialect: Dialect;
  readonly #servers: string[] = [];

  constructor(readonly way: Way) {
    this.name = way === "codex-scripts" ? "codex" : way;
    this.#dialect = way === "codex-scripts" ? codexWithScripts : DIALECTS[way];
    this.#dialect.furnish(this.home);
  }

  /** Runs a line in the project as the person would paste it, such as `claude plugin list`. Returns what it printed. */
  async paste(line: string): Promise<string> {
    const { code, output } = await this.#execute("sh", ["-c", line], this.#dialect.environment(NO_MODEL, false), []);
    assert.equal(code, 0, `${line}\n${output}`);
    return output;
  }

  /** Adds an MCP server with the host's own command. Steps reach it by `server: name`. */
  async addServer(name: string, server: Launch, { allowed = true } = {}): Promise<void> {
    await this.paste(
      commandLine({ command: this.#dialect.program, args: this.#dialect.addServerArguments(name, server) }),
    );
    if (allowed) this.allowServer(name);
  }

  /** From the next turn on, its tools need no approval. */
  allowServer(name: string): void {
    this.#servers.push(name);
  }

  /** One headless turn. It fails unless the host plays every step and exits well. */
  async run(
    steps: Step[],
    { prompt = "Do the scripted task.", resume = false, killWhen }: TurnOptions = {},
  ): Promise<Turn> {
    await using model = new ScriptedModel(this.#dialect, this.project, prompt, steps);
    const args = this.#dialect.turnArguments({ prompt, modelUrl: model.url, resume, servers: this.#servers });
    const variables = this.#dialect.environment(model.url, steps.some((step) => "timeOut" in step));
    const interruptions = killWhen ? [model.failure, killWhen] : [model.failure];
    const { code, output } = await this.#execute(this.#dialect.program, args, variables, interruptions);
    const lastOutput = output.slice(-SHOWN_OUTPUT_CHARS);
    const ending = `${this.name} ended with ${code}, and ${model.unplayed.length} steps unplayed:\n${lastOutput}`;
    assert(killWhen ? code === null : code === 0 && model.unplayed.length === 0, ending);
    return {
      requests: model.requests,
      opening: model.requests.find(({ purpose }) => purpose === "work")?.text ?? "",
      output,
      resultOf: (step) => model.resultsOf(step)[0] ?? assert.fail(`Never played: ${JSON.stringify(step)}`),
      resultsOf: (step) => model.resultsOf(step),
    };
  }

  /** The output goes to a file, because a command left in the background would hold a pipe open. */
  async #execute(
    program: string,
    args: string[],
    variables: Record<string, string>,
    interruptions: Promise<unknown>[],
  ): Promise<Ended> {
    const env = { ...bareEnvironment(this.home), PWD: this.project, TMPDIR: this.#temporary, ...variables };
    const log = join(this.#temporary, `${crypto.randomUUID()}.log`);
    const file = openSync(log, "a");
    const child = spawn(program, args, {
      cwd: this.project,
      env,
      stdio: ["ignore", file, file],
      detached: true,
      timeout: DEADLINE_MS,
      killSignal: "SIGKILL",
    });
    closeSync(file);
    const exited = once(child, "exit");
    try {
      await Promise.race([exited, ...interruptions]);
    } finally {
      if (child.pid) killGroup(child.pid);
    }
    const [code] = await exited;
    return { code, output: Deno.readTextFileSync(log) };
  }
}

/** Declares one test for each host, or each of these ways. `--filter codex` picks one host's tests. */
export function inEachHost(
  title: string,
  scenario: (host: Host) => Promise<void>,
  ways: Way[] = HOST_NAMES,
): void {
  for (const way of ways) Deno.test(`${way}: ${title}`, () => scenario(new Host(way)));
}
