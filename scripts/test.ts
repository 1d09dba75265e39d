// Arguments other than --binary and --slow go to `deno test`.
import { runHostTests, runTests } from "./testing.ts";

/** These need more than Node.js, or more time, and run when they are named. */
const ON_REQUEST = [
  "tests/browser",
  "tests/e2e/upkeep",
  "tests/hooks/replay",
  "tests/hosts",
  "tests/install",
  "tests/manual",
  "tests/postgres",
  "tests/soak",
  "tests/upgrade",
];

/** Long stories, which `--slow` runs. They would take the default suite past three minutes on two slow cores. */
const SLOW = [
  ...["durability", "once", "operations", "recovery", "report", "task_projects", "tasks"].map((name) =>
    `tests/e2e/${name}_test.ts`
  ),
  ...["changes_during_runs", "check_runs", "loops"].map((name) => `tests/hooks/${name}_test.ts`),
];

const binary = Deno.args.includes("--binary");
const chosen = Deno.args.flatMap((arg) => arg === "--slow" ? SLOW : arg === "--binary" ? [] : arg);
const byDefault = binary ? ["tests/e2e"] : [`--ignore=${[...ON_REQUEST, ...SLOW].join()}`, "tests"];
const args = chosen.some((arg) => arg.startsWith("tests")) ? chosen : [...byDefault, ...chosen];
const run = chosen.some((arg) => arg.startsWith("tests/hosts")) ? runHostTests : runTests;
Deno.exitCode = await run(binary, args);
