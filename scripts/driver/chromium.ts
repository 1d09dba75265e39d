import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { statIfPresent } from "../../src/platform/files.ts";

/** Keeps the browser itself off the network. */
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
];

export function launchChromium(): Promise<Browser> {
  const executablePath = (Deno.env.get("PATH") ?? "").split(delimiter).map((folder) => join(folder, "chromium"))
    .find((path) => statIfPresent(path)?.isFile);
  if (!executablePath) throw new Error("Install Chromium, and put `chromium` on PATH");
  return chromium.launch({ executablePath, args: FLAGS });
}
