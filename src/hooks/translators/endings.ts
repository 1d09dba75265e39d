import { type Ending, type HostCall, textIn } from "../events.ts";

export const UNKNOWN: Ending = { outcome: "unknown" };
export const STILL_RUNNING: Ending = { outcome: "unknown", stillRunning: true };
export const NEVER_RAN: Ending = { outcome: "unknown", neverRan: true };

/** How the hosts say that they gave up waiting for an MCP server, which may have done the work all the same. */
const MCP_TIME_OUT = /MCP error -32001|" tool "[^"]*" timed out after|timed out awaiting tools\/call/;

export function exited(exitCode: number, output: string): Ending {
  return { outcome: exitCode === 0 ? "succeeded" : "failed", exitCode, output };
}

export function toolError({ kind }: Pick<HostCall, "kind">, output: string): Ending {
  return kind === "mcp" && MCP_TIME_OUT.test(output) ? UNKNOWN : { outcome: "failed", output };
}

export function asText(result: unknown): string {
  return textIn(result) ?? JSON.stringify(result ?? null);
}
