import { Refusal } from "../platform/refusal.ts";

/** A hook's event carries a tool's whole output, which may hold images. */
export const MAX_EVENT_BYTES = 64 * 1_048_576;

const USUAL_BYTES = 262_144;

let takenEarlier: Uint8Array | undefined;

/** For when standard input was read before the command was known. */
export function useAsStdin(bytes: Uint8Array | undefined): void {
  takenEarlier = bytes;
}

/** Returns how much of the buffer is full. */
function fill(buffer: Uint8Array, from: number): number {
  let size = from;
  while (size < buffer.length) {
    const count = Deno.stdin.readSync(buffer.subarray(size));
    if (count === null) break;
    size += count;
  }
  return size;
}

/** A large input goes into one buffer, so that it is never held twice. Merely to make that buffer is slow. */
export function readAtMost(maxBytes: number): Uint8Array {
  const usual = new Uint8Array(Math.min(maxBytes, USUAL_BYTES));
  const size = fill(usual, 0);
  if (size < usual.length) return usual.subarray(0, size);
  const large = new Uint8Array(maxBytes);
  large.set(usual);
  return large.subarray(0, fill(large, size));
}

export function readStdin(maxBytes: number): Uint8Array {
  const bytes = takenEarlier ?? readAtMost(maxBytes + 1);
  if (bytes.length > maxBytes) throw new Refusal("INVALID_ARGUMENTS", `Standard input is over ${maxBytes} bytes`);
  return bytes;
}
