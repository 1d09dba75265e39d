import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { launch } from "./program.ts";

/** Runs the `hook` command, and kills it if it is still there after `delayMs`. It may have answered by then. */
export async function hookKilledAfter(delayMs, where, host, event) {
  const { command, args } = launch("hook", "--host", host, ...where);
  const child = spawn(command, args);
  const timer = Number.isFinite(delayMs) ? setTimeout(() => child.kill("SIGKILL"), delayMs) : undefined;
  child.stdin.on("error", () => {}).end(JSON.stringify(event));
  const [stdout, stderr, [, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  clearTimeout(timer);
  return { answer: stdout ? JSON.parse(stdout) : undefined, stderr, wasKilled: signal === "SIGKILL" };
}
