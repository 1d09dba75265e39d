import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import type { Launch } from "../../src/platform/program.ts";

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export async function runToEnd(
  { command, args, cwd: usualFolder }: Launch & { cwd?: string },
  input: string | Uint8Array = "",
  cwd: string | undefined = usualFolder,
): Promise<Finished> {
  const child = spawn(command, args, { cwd });
  // A program that refuses to start never reads its input.
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, stdout, stderr };
}
