import { run } from "./src/cli/run.ts";

// An explicit exit, so that no pending read or timer can keep a finished program alive.
Deno.exit(await run(Deno.args));
