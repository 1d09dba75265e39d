import { Buffer } from "node:buffer";
import { Refusal } from "../platform/refusal.ts";

export async function readStdin(maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of Deno.stdin.readable) {
    if ((size += chunk.length) > maxBytes) {
      throw new Refusal("INVALID_ARGUMENTS", `Standard input is over ${maxBytes} bytes`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
