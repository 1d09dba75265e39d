// A hook starts for nearly every shell line, so it goes straight to its own command. An executable holds that as a bundle
// apart from the other commands (see scripts/release/compile.ts).
if ("WorkerGlobalScope" in globalThis) {
  // The server has started the program again, as the thread that answers its hooks.
  const side = import("./src/cli/commands/hook.ts").then(({ threadSide }) => threadSide());
  const scope = globalThis as unknown as Pick<Worker, "onmessage" | "postMessage">;
  scope.onmessage = async ({ data }) => scope.postMessage({ id: data.id, outcome: await (await side).outcomeOf(data) });
} else {
  const [first, ...rest] = Deno.args;
  const isHook = first === "hook" && !rest.includes("--help") && !rest.includes("-h");
  const exitCode = isHook
    ? await (await import("./src/cli/commands/hook.ts")).runHook(rest)
    : await (await import("./src/cli/run.ts")).run(Deno.args);

  // An explicit exit, so that no pending read or timer can keep a finished program alive.
  Deno.exit(exitCode);
}
