import { collect } from "../platform/lines.ts";
import { Refusal } from "../platform/refusal.ts";

export async function readStdin(maxBytes: number): Promise<Uint8Array> {
  const bytes = await collect(Deno.stdin.readable, maxBytes);
  if (!bytes) throw new Refusal("INVALID_ARGUMENTS", `Standard input is over ${maxBytes} bytes`);
  return bytes;
}
