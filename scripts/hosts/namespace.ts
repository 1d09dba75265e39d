import { networkInterfaces } from "node:os";
import { messageOf } from "../../src/platform/refusal.ts";
import { runTool } from "../project.ts";

const UNSHARE_ARGUMENTS = ["-rn", "sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"];

/** Goes before a command, to run it in a new network namespace that has only loopback. */
export const IN_EMPTY_NETWORK: string[] = ["unshare", ...UNSHARE_ARGUMENTS];

/** Why this machine cannot make such a namespace, or undefined if it can. */
export async function obstacleToEmptyNetwork(): Promise<string | undefined> {
  try {
    await runTool("unshare", [...UNSHARE_ARGUMENTS, "true"]);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** A host that can reach a network may send telemetry, update itself or call a real model. */
export function requireEmptyNetwork(): void {
  const others = Object.keys(networkInterfaces()).filter((name) => name !== "lo");
  if (others.length === 0) return;
  throw new Error(
    `A host starts only where loopback is the whole network, and here is ${others[0]}. Run \`deno task test:hosts\`.`,
  );
}
