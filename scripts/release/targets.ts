import { PROGRAM_NAME } from "../../src/platform/program.ts";
import { platformOf } from "../../src/install/catalog.ts";

export const TARGETS: string[] = [
  "portable",
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
  "aarch64-pc-windows-msvc",
];

export function isWindows(target: string): boolean {
  return platformOf(target).os === "windows";
}

export function executableName(target: string): string {
  return PROGRAM_NAME + (target === "portable" ? ".js" : isWindows(target) ? ".exe" : "");
}
