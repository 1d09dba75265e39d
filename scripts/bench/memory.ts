import { join } from "node:path";
import { connect, type Session } from "../driver/client.ts";
import { row } from "./measure.ts";
import type { Bench } from "./peers.ts";
import { registeredSite, workloadOn } from "./workload.ts";

const CALLS = 100_000;
const CHECKPOINTS = 4;

/** Linux's high-water mark of resident memory, which counts the executable's own pages too. */
function peakOf({ pid }: Session): string {
  const kilobytes = Number(/VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${pid}/status`))?.[1]);
  return (kilobytes * 1024 / 1e6).toFixed(0);
}

export async function benchMemory({ program, folder, memoryServer }: Bench): Promise<void> {
  if (Deno.build.os !== "linux") return;
  const { site, launch } = await registeredSite(join(folder, "memory-use"), program);
  await using session = await connect(launch);
  await using peer = await connect(memoryServer(join(folder, "empty.jsonl")));
  for (const { client } of [session, peer]) await client.ping();
  row("Peak memory, idle", `${peakOf(session)} MB`, `server-memory: ${peakOf(peer)} MB`);
  const { record, checkIn, operation } = await workloadOn(session, site, "bench");
  const calls = [record, checkIn, operation, () => session.call("snapshot", { mission_id: "bench" })];
  const peaks: string[] = [];
  for (let count = 1; count <= CALLS; count++) {
    await calls[count % calls.length]?.();
    if (count % (CALLS / CHECKPOINTS) === 0) peaks.push(peakOf(session));
  }
  row("Peak memory at each quarter of 100,000 calls", `${peaks.join(", ")} MB`);
}
