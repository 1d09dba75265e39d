import { IS_WINDOWS } from "./program.ts";

/** Lets a long-running command finish its work when asked to stop, instead of dying in the middle of it. */
export function onTermination(stop: () => void): void {
  const signals: Deno.Signal[] = IS_WINDOWS ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) Deno.addSignalListener(signal, stop);
}
