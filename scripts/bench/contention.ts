import { basename, join } from "node:path";
import type { JsonObject } from "../../src/platform/json.ts";
import { connect } from "../driver/client.ts";
import { Postgres } from "../driver/postgres.ts";
import { runTool } from "../project.ts";
import { elapsedMs, percentile, row } from "./measure.ts";
import type { Bench } from "./peers.ts";
import { registeredSite, workloadOn } from "./workload.ts";

const ROUNDS = 15;
const ROUND_MS = 1000;
const SQLITE_WRITERS = 8;
const POSTGRES_WRITERS = 16;
/** The release whose writes ours are held to. */
const EARLIER_RELEASE = "730e405";

interface Writers extends AsyncDisposable {
  /** Every process writes as fast as it can, for one round. */
  write(): Promise<void>;
  perSecond(): number;
  summary(): string;
}

async function startWriters(count: number, program: string, folder: string, settings: JsonObject): Promise<Writers> {
  const { site, launch } = await registeredSite(folder, program, { settings });
  const sessions = await Promise.all(Array.from({ length: count }, () => connect(launch)));
  const workloads = await Promise.all(sessions.map((session, index) => workloadOn(session, site, `agent-${index}`)));
  const samples: number[] = [];
  let totalMs = 0;
  const perSecond = (): number => 1000 * samples.length / totalMs;
  return {
    async write() {
      const start = performance.now();
      await Promise.all(workloads.map(async ({ record, checkIn }) => {
        while (performance.now() < start + ROUND_MS) samples.push(await elapsedMs(record), await elapsedMs(checkIn));
      }));
      totalMs += performance.now() - start;
    },
    perSecond,
    summary() {
      const [median, p99] = [0.5, 0.99].map((fraction) => percentile(samples, fraction).toFixed(0));
      return `${Math.round(perSecond())} writes/s; median ${median} ms, p99 ${p99} ms`;
    },
    async [Symbol.asyncDispose]() {
      await Promise.all(sessions.map(({ client }) => client.close()));
    },
  };
}

/** Builds the earlier release from this repository's history, for the same target as ours. */
async function buildEarlier({ program, folder }: Bench): Promise<string> {
  const source = join(folder, EARLIER_RELEASE);
  const target = program.endsWith(".js") ? "portable" : Deno.build.target;
  Deno.mkdirSync(source);
  await runTool("git", ["archive", "--output", join(source, "source.tar"), EARLIER_RELEASE]).catch((error: Error) => {
    throw new Error(`${error.message}\nIn a shallow clone, run: git fetch --unshallow`);
  });
  await runTool("tar", ["-xf", "source.tar"], source);
  const build =
    `import { buildPackage } from "./scripts/release/stages.ts"; await buildPackage(Deno.args[0], "${target}")`;
  await runTool(Deno.execPath(), ["eval", build, join(source, "dist")], source);
  return join(source, "dist", target, basename(program));
}

export async function benchSqlite(bench: Bench): Promise<void> {
  const { program, folder } = bench;
  await using earlier = await startWriters(SQLITE_WRITERS, await buildEarlier(bench), join(folder, "earlier"), {});
  await using ours = await startWriters(SQLITE_WRITERS, program, join(folder, "SQLite"), {});
  // They take turns, so that a busy moment on the machine falls on both alike.
  for (let round = 0; round < ROUNDS; round++) {
    await ours.write();
    await earlier.write();
  }
  row(
    `${SQLITE_WRITERS} processes on SQLite`,
    ours.summary(),
    `release ${EARLIER_RELEASE}: ${earlier.summary()}`,
    (ours.perSecond() / earlier.perSecond()).toFixed(2),
  );
}

export async function benchPostgres({ program, folder }: Bench): Promise<void> {
  await using postgres = await (await Postgres.create()).start();
  const settings = JSON.parse(Deno.readTextFileSync(postgres.settings(undefined))) as JsonObject;
  await using ours = await startWriters(POSTGRES_WRITERS, program, join(folder, "PostgreSQL"), settings);
  for (let round = 0; round < ROUNDS; round++) await ours.write();
  row(`${POSTGRES_WRITERS} processes on PostgreSQL`, ours.summary());
}
