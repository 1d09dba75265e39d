import { answerIfIdle } from "./src/cli/idle_hook.ts";

// A hook runs twice for each tool call, and mostly has nothing to do. Then the rest of the program is never loaded.
const { isAnswered, input } = answerIfIdle(Deno.args);

// An explicit exit, so that no pending read or timer can keep a finished program alive.
Deno.exit(isAnswered ? 0 : await (await import("./src/cli/run.ts")).run(Deno.args, input));
