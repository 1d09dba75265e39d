import { join } from "node:path";
import type { JsonObject } from "../../src/platform/json.ts";
import { connect } from "../driver/client.ts";
import { Postgres } from "../driver/postgres.ts";
import { elapsedMs, percentile, row } from "./measure.ts";
import type { Bench } from "./peers.ts";
import { registeredSite, workloadOn } from "./workload.ts";

const SECONDS = 15;

async function contend(
  name: string,
  processes: number,
  { program, folder }: Bench,
  settings: JsonObject,
): Promise<void> {
  const { site, launch } = await registeredSite(join(folder, name), program, { settings });
  const sessions = await Promise.all(Array.from({ length: processes }, () => connect(launch)));
  const workloads = await Promise.all(sessions.map((session, index) => workloadOn(session, site, `agent-${index}`)));
  const samples: number[] = [];
  const end = performance.now() + SECONDS * 1000;
  await Promise.all(workloads.map(async ({ record, checkIn }) => {
    while (performance.now() < end) samples.push(await elapsedMs(record), await elapsedMs(checkIn));
  }));
  await Promise.all(sessions.map(({ client }) => client.close()));
  const [median, p99] = [0.5, 0.99].map((fraction) => percentile(samples, fraction).toFixed(0));
  row(
    `${processes} processes on ${name}`,
    `${Math.round(samples.length / SECONDS)} writes/s; median ${median} ms, p99 ${p99} ms`,
  );
}

export function benchSqlite(bench: Bench): Promise<void> {
  return contend("SQLite", 8, bench, {});
}

export async function benchPostgres(bench: Bench): Promise<void> {
  await using postgres = await (await Postgres.create()).start();
  await contend("PostgreSQL", 16, bench, JSON.parse(Deno.readTextFileSync(postgres.settings(undefined))));
}
