import { defineCommand } from "../src/cli/command.ts";
import { runTask } from "./task.ts";
import { runTests } from "./testing.ts";

/** What each test of random kills appends to the tally, as a line of JSON: see tests/soak/tally.ts. */
const COUNTS = {
  kills: "kills",
  acknowledged: "acknowledged writes",
  lost: "acknowledged writes lost",
  operations: "operations run",
  runTwice: "operations run twice",
};

function printTotals(tallyPath: string, hasPassed: boolean): void {
  const lines = Deno.readTextFileSync(tallyPath).split("\n").filter(Boolean);
  const tallies = lines.map((line) => JSON.parse(line) as Record<string, number>);
  console.log(hasPassed ? "Totals" : "The soak FAILED. These totals leave out any test that stopped before it counted");
  for (const [name, label] of Object.entries(COUNTS)) {
    const total = tallies.reduce((sum, tally) => sum + (tally[name] as number), 0);
    console.log(`${String(total).padStart(9)} ${label}`);
  }
}

await runTask(
  "soak",
  defineCommand({
    options: {
      short: { help: "A twentieth of the kills and inputs" },
      seed: { value: "N", help: "Another sequence of calls, delays and inputs" },
      binary: { help: "On the executable for this machine, instead of the portable script" },
      filter: { value: "TEXT", help: "Only the tests whose names hold this text" },
    },
    example: "--seed 7",
    async run({ short, seed, binary = false, filter }) {
      const tallyPath = Deno.makeTempFileSync({ prefix: "packr-tally-" });
      try {
        const env = { PACKR_SOAK_SCALE: short ? "1" : "20", PACKR_SOAK_TALLY: tallyPath };
        const args = ["tests/soak", ...filter ? ["--filter", filter] : []];
        const code = await runTests(binary, args, { ...env, ...seed && { PACKR_SEED: seed } });
        printTotals(tallyPath, code === 0);
        return code;
      } finally {
        Deno.removeSync(tallyPath);
      }
    },
  }),
);
