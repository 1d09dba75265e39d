// What a hook costs, in a session of a project that has a check and a once rule.
import { join } from "node:path";
import type { JsonObject } from "../../src/platform/json.ts";
import { type Launch, launchOf } from "../../src/platform/program.ts";
import { runToEnd } from "../driver/command.ts";
import { Site, writePrivate } from "../driver/site.ts";
import { compare, elapsedMs, medians, row } from "./measure.ts";
import type { Bench } from "./peers.ts";

const ROUNDS = 61;
const HUGE_BYTES = 60_000_000;
const RULES = { checks: { test: { command: "npm test" } }, once: { deploy: { command: "./deploy.sh" } } };

function shellEvent(hook_event_name: string, command: string, more: JsonObject = {}): JsonObject {
  return { hook_event_name, tool_name: "Bash", tool_input: { command }, ...more };
}

/** GNU time gives the peak memory of a process that has ended. */
async function benchHugeEvent(
  measure: string,
  { command, args }: Launch,
  input: string,
  expected: RegExp,
): Promise<void> {
  const bytes = new TextEncoder().encode(input);
  let kilobytes = 0;
  const ms = await elapsedMs(async () => {
    const { stdout, stderr } = await runToEnd({ command: "time", args: ["-f", "%M", command, ...args] }, bytes);
    if (!expected.test(stdout)) throw new Error(stdout + stderr);
    kilobytes = Number(stderr);
  });
  row(measure, `${Math.round(ms)} ms, ${Math.round(kilobytes * 1024 / 1e6)} MB`);
}

export async function benchHooks({ program, folder, empty }: Bench): Promise<void> {
  const { registration } = await new Site(join(folder, "hooks"), program).register();
  const cwd = join(folder, "hooked-project");
  writePrivate(join(cwd, "packr.jsonc"), JSON.stringify(RULES));
  writePrivate(join(cwd, "package.json"), JSON.stringify({ scripts: { build: "tsc", test: "node --test" } }));
  const hook = launchOf(program, ["hook", "--host", "claude-code", "--registration", registration]);
  const text = (event: JsonObject): string =>
    JSON.stringify({ session_id: "s", cwd, tool_use_id: crypto.randomUUID(), ...event });
  const run = async (what: Launch, event: JsonObject): Promise<void> => {
    const { code, stderr } = await runToEnd(what, text(event));
    if (code !== 0) throw new Error(stderr);
  };
  await run(hook, { hook_event_name: "SessionStart" });

  const listing = (): string => `ls -la ${crypto.randomUUID()}`;
  const ms = await medians(ROUNDS, {
    empty: () => run(launchOf(empty, []), {}),
    before: () => run(hook, shellEvent("PreToolUse", listing())),
    beforeExpansion: () => run(hook, shellEvent("PreToolUse", "echo $HOME")),
    beforeScript: () => run(hook, shellEvent("PreToolUse", "npm run build")),
    afterRead: () => run(hook, { hook_event_name: "PostToolUse", tool_name: "Read", tool_input: listing() }),
    afterShell: () => run(hook, shellEvent("PostToolUse", listing(), { tool_response: { stdout: "a" } })),
  });
  compare("A hook before a command, with nothing to deny", ms.before, "an empty program", ms.empty);
  compare("A hook before a line that a once rule has to parse", ms.beforeExpansion, "an empty program", ms.empty);
  compare("A hook before a script that is no check", ms.beforeScript, "an empty program", ms.empty);
  compare("A hook after a read", ms.afterRead, "an empty program", ms.empty);
  compare("A hook after a command", ms.afterShell, "an empty program", ms.empty);

  const stdout = "error: no\n".repeat(HUGE_BYTES / 11);
  const output = shellEvent("PostToolUse", "cat log", { tool_response: { stdout } });
  await benchHugeEvent("A hook event with 60 MB of output", hook, text(output), /^\{/);
  const line = shellEvent("PreToolUse", `./deploy.sh ${"a ".repeat(HUGE_BYTES / 2)}`);
  await benchHugeEvent("Denying a guarded command of 60 MB", hook, text(line), /"deny"/);
}
