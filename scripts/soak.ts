import { defineCommand } from "../src/cli/command.ts";
import { runTask } from "./task.ts";
import { runTests } from "./testing.ts";

await runTask(
  "soak",
  defineCommand({
    options: {
      short: { help: "A twentieth of the kills and inputs" },
      seed: { value: "N", help: "Another sequence of calls, delays and inputs" },
      binary: { help: "On the executable for this machine, instead of the portable script" },
    },
    example: "--seed 7",
    run: ({ short, seed, binary = false }) =>
      runTests(binary, ["tests/soak"], { PACKR_SOAK_SCALE: short ? "1" : "20", ...seed && { PACKR_SEED: seed } }),
  }),
);
