// A static import would be hoisted to the top of the portable bundle, and slow the start of every command.
export const { connect, createServer } = await import("node:net");
export type { Server, Socket } from "node:net";

/** The code with which connecting to a local socket fails; undefined when something answers there. */
export function connectionError(path: string): Promise<string | undefined> {
  const probe = connect({ path });
  return new Promise<string | undefined>((resolve) => {
    probe.on("connect", () => resolve(undefined));
    probe.on("error", ({ code }: Error & { code?: string }) => resolve(code));
  }).finally(() => probe.destroy());
}
