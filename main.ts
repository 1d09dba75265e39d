// A hook starts twice for each tool call, so it goes straight to its own command. An executable holds that as a bundle
// apart from the other commands (see scripts/release/compile.ts).
const [first, ...rest] = Deno.args;
const isHook = first === "hook" && !rest.includes("--help") && !rest.includes("-h");

const exitCode = isHook
  ? await (await import("./src/cli/commands/hook.ts")).runHook(rest)
  : await (await import("./src/cli/run.ts")).run(Deno.args);

// An explicit exit, so that no pending read or timer can keep a finished program alive.
Deno.exit(exitCode);
