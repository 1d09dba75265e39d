import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { join } from "node:path";
import { HOOK_TOOL } from "../../src/hosts/hook_tool.ts";
import { sleep } from "../../src/platform/clock.ts";
import { connect, type Session } from "../driver/client.ts";
import { writePrivate } from "../driver/site.ts";
import { row } from "./measure.ts";
import type { Bench } from "./peers.ts";
import { registeredSite, workloadOn } from "./workload.ts";

const CALLS = 100_000;
const CHECKPOINTS = 4;

/** Linux's resident memory, now or at its peak. It counts the executable's own pages too. */
function megabytesOf({ pid }: Session, field: "VmRSS" | "VmHWM"): string {
  const kilobytes = Number(new RegExp(`${field}:\\s*(\\d+)`).exec(Deno.readTextFileSync(`/proc/${pid}/status`))?.[1]);
  return (kilobytes * 1024 / 1e6).toFixed(0);
}

export async function benchMemory({ program, folder, memoryServer }: Bench): Promise<void> {
  if (Deno.build.os !== "linux") return;
  const { site, launch } = await registeredSite(join(folder, "memory-use"), program);
  await using session = await connect(launch);
  await using peer = await connect(memoryServer(join(folder, "empty.jsonl")));
  for (const { client } of [session, peer]) await client.ping();
  // The thread that hashed the executable takes a moment to end.
  await sleep(1000);
  for (const [measure, field] of [["Memory, idle", "VmRSS"], ["Peak memory until then", "VmHWM"]] as const) {
    row(measure, `${megabytesOf(session, field)} MB`, `server-memory: ${megabytesOf(peer, field)} MB`);
  }
  const { record, checkIn, operation } = await workloadOn(session, site, "bench");
  const calls = [record, checkIn, operation, () => session.call("snapshot", { mission_id: "bench" })];
  const peaks: string[] = [];
  for (let count = 1; count <= CALLS; count++) {
    await calls[count % calls.length]?.();
    if (count % (CALLS / CHECKPOINTS) === 0) peaks.push(megabytesOf(session, "VmHWM"));
  }
  row("Peak memory at each quarter of 100,000 calls", `${peaks.join(", ")} MB`);
}

/** Claude Code's events after edits, commands and a check, in a new session for each thousand. */
export async function benchEventMemory({ program, folder }: Bench): Promise<void> {
  if (Deno.build.os !== "linux") return;
  const { launch } = await registeredSite(join(folder, "event-memory"), program);
  const cwd = join(folder, "event-project");
  writePrivate(join(cwd, "packr.jsonc"), JSON.stringify({ checks: { test: { command: "sh test.sh" } } }));
  await using session = await connect(launch, new Client({ name: "claude-code", version: "1" }));
  const sizes: string[] = [];
  for (let count = 1; count <= CALLS; count++) {
    const command = count % 50 === 0 ? "sh test.sh" : `ls part-${count}`;
    const event = {
      session_id: `session-${Math.floor(count / 1000)}`,
      hook_event_name: "PostToolUse",
      cwd,
      tool_use_id: `call-${count}`,
      tool_name: count % 5 === 1 ? "Write" : "Bash",
      tool_input: JSON.stringify(count % 5 === 1 ? { file_path: join(cwd, "a.js"), content: count } : { command }),
      tool_response: JSON.stringify({ stdout: `line ${count}\n`.repeat(50) }),
    };
    const { isError, content } = await session.client.callTool({ name: HOOK_TOOL, arguments: event });
    if (isError) throw new Error(JSON.stringify(content));
    if (count % (CALLS / CHECKPOINTS) === 0) sizes.push(megabytesOf(session, "VmHWM"));
  }
  row("Peak memory at each quarter of 100,000 hook events", `${sizes.join(", ")} MB`);
}
