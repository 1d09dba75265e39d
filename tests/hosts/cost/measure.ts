// What the plugin costs in each host, as a table. `deno task bench:hosts` runs this, with ROUNDS, an empty program and the hosts.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { elapsedMs, percentile } from "../../../scripts/bench/measure.ts";
import { runToEnd } from "../../../scripts/driver/command.ts";
import { launchOf } from "../../../src/platform/program.ts";
import { Host, type HostName, type Turn } from "../rig/host.ts";
import { Installation } from "../rig/installation.ts";
import { playTurn, STEPS } from "./turn.ts";

interface Sample {
  /** From the host's launch to its exit. */
  wholeMs: number;
  /** From the model's first request to its last, which leaves out the start and the stop. */
  callsMs: number;
  firstBytes: number;
  lastBytes: number;
}

async function sampleOf(host: Host): Promise<Sample> {
  const start = performance.now();
  const { requests }: Turn = await playTurn(host);
  const wholeMs = performance.now() - start;
  const work = requests.filter(({ purpose }) => purpose === "work");
  const [first, last] = [work[0], work.at(-1)];
  assert(first && last && work.length === STEPS.length + 1, `${host.name} asked for ${work.length} steps`);
  return {
    wholeMs,
    callsMs: last.atMs - first.atMs,
    firstBytes: Buffer.byteLength(first.text),
    lastBytes: Buffer.byteLength(last.text),
  };
}

function median(samples: Sample[], figure: keyof Sample): number {
  return percentile(samples.map((sample) => sample[figure]), 0.5);
}

const row = (...cells: string[]): string => `| ${cells.join(" | ")} |`;
const heading = (...cells: string[]): string => `${row(...cells)}\n${row(...cells.map(() => "---"))}`;
const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
const bytes = (count: number): string => count.toLocaleString("en-US");

async function rowOf(name: HostName, rounds: number, empty: string): Promise<string> {
  // Watching slows the hooks, so this turn gives only counts. It also brings the host's files into the system's cache.
  const watched = await Installation.watched(new Host(name), "--profile", "compact");
  const compact = [await sampleOf(watched.host)];

  const [bare, packr] = [new Host(name), await Installation.into(new Host(name), "--profile", "full")];
  const [without, full]: [Sample[], Sample[]] = [[], []];
  const emptyMs: number[] = [];
  // They take turns, so that a busy moment on the machine falls on both alike.
  for (let round = 0; round < rounds; round++) {
    without.push(await sampleOf(bare));
    full.push(await sampleOf(packr.host));
    for (let start = 0; start < 5; start++) emptyMs.push(await elapsedMs(() => runToEnd(launchOf(empty, []))));
  }
  const recorded = (await packr.agents()).map(({ calls, verdict }) => calls.length > 0 && verdict);
  assert.deepEqual(recorded, Array(rounds).fill("proceed"), "The hooks did not see each turn as sound work");

  const added = (samples: Sample[], figure: keyof Sample): number => median(samples, figure) - median(without, figure);
  const addedBytes = (samples: Sample[]): string =>
    `${bytes(added(samples, "firstBytes"))} to ${bytes(added(samples, "lastBytes"))}`;
  return row(
    name,
    seconds(median(without, "wholeMs")),
    seconds(median(full, "wholeMs")),
    `${Math.round(added(full, "callsMs") / STEPS.length)} ms`,
    (added(full, "callsMs") / STEPS.length / percentile(emptyMs, 0.5)).toFixed(1),
    String(watched.startedHooks().length),
    bytes(median(without, "firstBytes")),
    addedBytes(full),
    addedBytes(compact),
  );
}

const [rounds, empty = "", ...hosts] = Deno.args;
console.log(heading(
  "Host",
  `${STEPS.length} calls, no plugin`,
  "With the plugin",
  "Added to a call",
  "In starts of an empty program",
  "Processes started",
  "Bytes of the first request, no plugin",
  "Added by `full`, first to last request",
  "Added by `compact`",
));
for (const name of hosts) console.log(await rowOf(name as HostName, Number(rounds), empty));
