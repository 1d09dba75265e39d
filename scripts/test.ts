// Arguments other than --binary go to `deno test`.
import { runHostTests, runTests } from "./testing.ts";

/** These need more than Node.js, or more time, and run when they are named. */
const ON_REQUEST = ["browser", "hooks/replay", "hosts", "install", "manual", "postgres", "soak", "upgrade"].map((
  name,
) => `tests/${name}`);

const binary = Deno.args.includes("--binary");
const chosen = Deno.args.filter((arg) => arg !== "--binary");
const byDefault = binary ? ["tests/e2e"] : [`--ignore=${ON_REQUEST.join()}`, "tests"];
const args = chosen.some((arg) => arg.startsWith("tests")) ? chosen : [...byDefault, ...chosen];
const run = chosen.some((arg) => arg.startsWith("tests/hosts")) ? runHostTests : runTests;
Deno.exitCode = await run(binary, args);
