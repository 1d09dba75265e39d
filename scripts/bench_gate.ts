// Replays recorded sessions through the hook engine, and prints how often the stop gate is right.
import { parseArgs } from "node:util";
import { statIfPresent } from "../src/platform/files.ts";
import { FIGURES, missesOf, tablesOf } from "./bench/gate/figures.ts";
import { CONFIGS, replay, type Results } from "./bench/gate/replay.ts";
import { readSessions } from "./bench/gate/sessions.ts";

const USAGE = `Usage: deno task bench:gate FILE.jsonl[.gz] [--config ${CONFIGS.join("|")}] [--wrappers A,B] ` +
  `[--only REPO] [--limit N] [--show ${FIGURES.join("|")}[,...]]`;

/** A folder in memory, which spares the store its waits for the disk. */
const MEMORY_FOLDER = "/dev/shm";

function oneOf<Choice extends string>(choices: readonly Choice[], given: string): Choice {
  const choice = choices.find((one) => one === given);
  if (!choice) throw new Error(USAGE);
  return choice;
}

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const { values, positionals: [file, ...extra] } = parseArgs({
    args: Deno.args,
    allowPositionals: true,
    options: { config: text, wrappers: text, only: text, limit: text, show: text },
  });
  const limit = Number(values.limit ?? Infinity);
  if (!file || extra.length > 0 || !(limit >= 1)) throw new Error(USAGE);
  const options = { config: oneOf(CONFIGS, values.config ?? "test"), wrappers: values.wrappers?.split(",") };
  if (options.config === "none" && options.wrappers) throw new Error("--wrappers needs a file of rules to go in");
  const shown = values.show?.split(",").map((figure) => oneOf(FIGURES, figure)) ?? [];
  const sessions = readSessions(file).filter(({ repo }) => repo.includes(values.only ?? "")).slice(0, limit);

  const dir = statIfPresent(MEMORY_FOLDER) ? MEMORY_FOLDER : undefined;
  const scratch = Deno.realPathSync(Deno.makeTempDirSync({ dir, prefix: "bench-gate-" }));
  const results: Results = { stops: [], runs: [], cuts: [] };
  try {
    for (const session of sessions) {
      const { stops, runs, cuts } = await replay(session, options, scratch);
      results.stops.push(...stops);
      results.runs.push(...runs);
      results.cuts.push(...cuts);
    }
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
  for (const figure of shown) console.log([`# ${figure}`, ...missesOf(results, figure), ""].join("\n\n"));
  console.log(`${sessions.length} sessions, with the rules "${options.config}"\n\n${tablesOf(results)}`);
}

try {
  await main();
} catch (error) {
  console.error((error as Error).message);
  Deno.exitCode = 1;
}
