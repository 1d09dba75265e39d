// Arguments other than --binary go to `deno test`.
import { runTests } from "./testing.ts";

/** These need more than Node.js, or more time, and run when they are named. */
const ON_REQUEST = ["browser", "hosts", "install", "postgres", "soak"].map((name) => `tests/${name}`);

const binary = Deno.args.includes("--binary");
const chosen = Deno.args.filter((arg) => arg !== "--binary");
const byDefault = binary ? ["tests/e2e"] : [`--ignore=${ON_REQUEST.join()}`, "tests"];
Deno.exitCode = await runTests(
  binary,
  chosen.some((arg) => arg.startsWith("tests")) ? chosen : [...byDefault, ...chosen],
);
