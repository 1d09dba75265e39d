// A hook starts twice for each tool call, and before the call it mostly has nothing to do. So the program loads in three
// steps: this file, the look at whether a hook is idle, and all the rest. An executable holds each as a bundle of its
// own (see scripts/release/compile.ts), so only plain data may pass between them.
import { eventIfMayBeIdle } from "./src/cli/early_event.ts";

const { input, event } = eventIfMayBeIdle(Deno.args);
const isAnswered = event !== undefined && (await import("./src/cli/idle_hook.ts")).answerIfIdle(Deno.args, event);

// An explicit exit, so that no pending read or timer can keep a finished program alive.
Deno.exit(isAnswered ? 0 : await (await import("./src/cli/run.ts")).run(Deno.args, input));
