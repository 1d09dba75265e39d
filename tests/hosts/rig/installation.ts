import assert from "node:assert/strict";
import { basename, dirname, join } from "node:path";
import { runToEnd } from "../../../scripts/driver/command.ts";
import { launchOf } from "../../../src/platform/program.ts";
import { posixWord } from "../../../src/platform/shell.ts";
import type { AgentOverview, ShownCall } from "../../../src/workflows/verdicts/agent_overview.ts";
import { copyOfPackage, program, scratch } from "../../support/program.ts";
import type { Host, HostName } from "./host.ts";

export type ShownAgent = AgentOverview & { calls: ShownCall[] };

async function printedBy(path: string, args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runToEnd(launchOf(path, args));
  assert.equal(code, 0, `${args.join(" ")}\n${stderr}`);
  return stdout;
}

/** The indented lines under the heading that starts with these words. */
function linesUnder(heading: string, printed: string): string[] {
  const paragraphs = printed.split("\n\n");
  const index = paragraphs.findIndex((paragraph) => paragraph.startsWith(heading));
  const lines = index < 0 ? undefined : paragraphs[index + 1]?.trim().split("\n");
  assert(lines, `Nothing is printed under "${heading}":\n${printed}`);
  return lines.map((line) => line.trim());
}

/** Our plugin in a host, and the person who looks after it. */
export class Installation {
  private constructor(readonly host: Host, readonly folder: string, readonly printed: string) {}

  /** Runs `init` with these further arguments from a package that is then deleted, and pastes what it printed. */
  static async into(host: Host, ...initArguments: string[]): Promise<Installation> {
    const packr = await Installation.#written(host, initArguments);
    await packr.#install();
    return packr;
  }

  /** As `into`, from the package of an earlier release. */
  static async ofRelease(host: Host, earlierProgram: string): Promise<Installation> {
    const folder = join(scratch(), "site");
    const packr = new Installation(
      host,
      folder,
      await printedBy(earlierProgram, ["init", folder, "--host", host.name]),
    );
    await packr.#install();
    return packr;
  }

  /** Only writes the plugin of `name`, which need not be this host. */
  static notInstalled(host: Host, name: HostName): Promise<Installation> {
    return Installation.#written(host, [], name);
  }

  /** As `into`, but each hook that the host starts also copies its event to a file, for `startedHooks`. */
  static async watched(host: Host, ...initArguments: string[]): Promise<Installation> {
    const packr = await Installation.#written(host, initArguments);
    packr.#changeHooks((command) => `{ cat; echo; } | tee -a ${posixWord(packr.#eventLog)} | { ${command}; }`);
    await packr.#install();
    return packr;
  }

  /** An installation whose hooks name a program that is not there, be that our executable or the runtime of our script. */
  static async withoutProgram(host: Host): Promise<Installation> {
    const packr = await Installation.#written(host, []);
    packr.#changeHooks((command) => `/removed${command}`);
    await packr.#install();
    Deno.removeSync(join(packr.folder, "bin"), { recursive: true });
    return packr;
  }

  /** From now on our program does nothing, and never ends for an event that matches. Returns a count of those. */
  hangAt(pattern: RegExp): () => number {
    const log = join(this.host.home, "hangs");
    Deno.writeTextFileSync(log, "");
    const script = `if (Deno.args.includes("hook") && ${pattern}.test(await new Response(Deno.stdin.readable).text())) {
      Deno.writeTextFileSync(${JSON.stringify(log)}, ".", { append: true });
      setTimeout(() => {}, 100_000);
    }`;
    const path = join(this.folder, "bin", basename(program()));
    Deno.removeSync(path);
    Deno.writeTextFileSync(path, script);
    return () => Deno.statSync(log).size;
  }

  #changeHooks(change: (command: string) => string): void {
    const path = join(this.folder, "plugins", this.host.name, "hooks", "hooks.json");
    const setting = JSON.parse(Deno.readTextFileSync(path), (key, value) => key === "command" ? change(value) : value);
    Deno.writeTextFileSync(path, JSON.stringify(setting));
  }

  static async #written(host: Host, initArguments: string[], name = host.name): Promise<Installation> {
    const folder = join(scratch(), "site");
    const downloaded = copyOfPackage();
    const printed = await printedBy(downloaded, ["init", folder, "--host", name, ...initArguments]);
    Deno.removeSync(dirname(downloaded), { recursive: true });
    return new Installation(host, folder, printed);
  }

  async #install(): Promise<void> {
    for (const line of linesUnder("Install the plugin", this.printed)) await this.host.paste(line);
  }

  get #eventLog(): string {
    return join(this.host.home, "hook-events.jsonl");
  }

  /** The event of each hook that has started, oldest first. Only for an installation that is `watched`. */
  startedHooks(): { hook_event_name: string; tool_name?: string }[] {
    return Deno.readTextFileSync(this.#eventLog).split("\n").filter(Boolean).map((line) => JSON.parse(line));
  }

  /** Runs `init` of another package, and tells the host nothing. Returns the new release's catalog digest. */
  async upgradeTo(laterProgram: string): Promise<string> {
    const printed = await printedBy(laterProgram, ["init", this.folder, "--json"]);
    return JSON.parse(printed).release_catalog_digest;
  }

  async remove(): Promise<void> {
    for (const line of linesUnder("To remove the plugin", this.printed)) await this.host.paste(line);
  }

  /** One of the person's commands, such as `json("agent", "resume", uuid)`. It must succeed. */
  async json<Result>(...args: string[]): Promise<Result> {
    const installed = join(this.folder, "bin", basename(program()));
    return JSON.parse(await printedBy(installed, [...args, "--installation", this.folder, "--json"]));
  }

  /** The state of the project's first check. The command exits with 1 unless all have passed. */
  async checkState(): Promise<string> {
    const args = ["check", "status", "--project", this.host.project, "--installation", this.folder, "--json"];
    const { stdout } = await runToEnd(launchOf(join(this.folder, "bin", basename(program())), args));
    return JSON.parse(stdout).checks[0].state;
  }

  /** Every agent with its calls, the most recently seen first. */
  async agents(): Promise<ShownAgent[]> {
    const { agents } = await this.json<{ agents: AgentOverview[] }>("agent", "list");
    return await Promise.all(agents.map(({ uuid }) => this.json<ShownAgent>("agent", "show", uuid)));
  }

  /** Fails unless there is exactly one. */
  async onlyAgent(): Promise<ShownAgent> {
    const [agent, ...others] = await this.agents();
    assert(agent, "No agent is on record");
    assert.deepEqual(others.map(({ name }) => name), [], `There are more agents than ${agent.name}`);
    return agent;
  }
}

export function outcomesOf({ calls }: ShownAgent): string[] {
  return calls.map(({ outcome }) => outcome);
}
