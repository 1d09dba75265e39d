import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { launch } from "./program.ts";

/** Runs the `hook` command, and kills it if it is still there when `shot` aborts. It may have answered by then. */
export async function hookKilledBy(shot: AbortSignal, where, host, event) {
  const { command, args } = launch("hook", "--host", host, ...where);
  const child = spawn(command, args);
  shot.addEventListener("abort", () => child.kill("SIGKILL"));
  child.stdin.on("error", () => {}).end(JSON.stringify(event));
  const [stdout, stderr, [, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { answer: stdout ? JSON.parse(stdout) : undefined, stderr, wasKilled: signal === "SIGKILL" };
}
