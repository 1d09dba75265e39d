// Arguments other than --binary go to `deno test`.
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

const binary = Deno.args.includes("--binary");
const chosen = Deno.args.filter((arg) => arg !== "--binary");
const byDefault = binary ? ["tests/e2e"] : [`--ignore=${ON_REQUEST.join()}`, "tests"];
const args = chosen.some((arg) => arg.startsWith("tests")) ? chosen : [...byDefault, ...chosen];
const run = chosen.some((arg) => arg.startsWith("tests/hosts")) ? runHostTests : runTests;
Deno.exitCode = await run(binary, args);
