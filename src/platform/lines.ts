import { Buffer } from "node:buffer";

export interface Reader {
  read(buffer: Uint8Array): Promise<number | null>;
}

export interface Writer {
  write(bytes: Uint8Array): Promise<number>;
}

export const MAX_LINE_BYTES = 1_048_576;
export const TOO_LONG = Symbol("line too long");

/** The two ends of a line that is past the limit. */
export class LongLine {
  constructor(readonly start: string, readonly end: string) {}
}

const END_BYTES = 2048;
const READ_BYTES = 65_536;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

/** Each chunk is valid only until the next is asked for. */
export async function* chunksOf(reader: Reader): AsyncGenerator<Buffer> {
  const buffer = Buffer.allocUnsafeSlow(READ_BYTES);
  for (let count = await reader.read(buffer); count !== null; count = await reader.read(buffer)) {
    yield buffer.subarray(0, count);
  }
}

export function readLines(
  chunks: AsyncIterable<Buffer>,
  maxBytes?: number,
): AsyncGenerator<Uint8Array | typeof TOO_LONG>;
export function readLines(
  chunks: AsyncIterable<Buffer>,
  maxBytes: number,
  needsEnd: (start: string) => boolean,
): AsyncGenerator<Uint8Array | typeof TOO_LONG | LongLine>;
/**
 * Yields each line without its ending, a last unfinished one too. A line past the limit yields TOO_LONG as soon as
 * that is known, and the rest of it is dropped unbuffered. One whose start `needsEnd` yields its two ends instead, at its end.
 */
export async function* readLines(
  chunks: AsyncIterable<Buffer>,
  maxBytes: number = MAX_LINE_BYTES,
  needsEnd: (start: string) => boolean = () => false,
): AsyncGenerator<Uint8Array | typeof TOO_LONG | LongLine> {
  let parts: Uint8Array[] = [];
  let size = 0;
  let dropping = false;
  let ends: { start: string; end: Buffer } | undefined;

  const finish = (): Uint8Array | typeof TOO_LONG => {
    const whole = Buffer.concat(parts);
    const line = whole.at(-1) === CARRIAGE_RETURN ? whole.subarray(0, -1) : whole;
    return line.length > maxBytes ? TOO_LONG : line;
  };

  for await (let rest of chunks) {
    while (rest.length > 0) {
      const end = rest.indexOf(LINE_FEED);
      const part = end < 0 ? rest : rest.subarray(0, end);
      rest = rest.subarray(part.length + 1);
      size += part.length;
      // One spare byte, for the carriage return of a line that is exactly at the limit.
      if (!dropping && size > maxBytes + 1) {
        dropping = true;
        const start = Buffer.concat([...parts, part], Math.min(size, END_BYTES)).toString();
        ends = needsEnd(start) ? { start, end: Buffer.concat(parts).subarray(-END_BYTES) } : undefined;
        parts = [];
        if (!ends) yield TOO_LONG;
      }
      if (ends) ends.end = Buffer.concat([ends.end, part.subarray(-END_BYTES)]).subarray(-END_BYTES);
      // An unfinished line is copied, because the next read overwrites its chunk.
      if (!dropping) parts.push(end < 0 ? new Uint8Array(part) : part);
      if (end < 0) continue;
      if (!dropping) yield finish();
      if (ends) yield new LongLine(ends.start, ends.end.toString());
      ends = undefined;
      parts = [];
      size = 0;
      dropping = false;
    }
  }
  if (parts.length > 0) yield finish();
}

export function writeText(writer: Writer, text: string): Promise<void> {
  return writeBytes(writer, Buffer.from(text));
}

export async function writeBytes(writer: Writer, bytes: Uint8Array): Promise<void> {
  let unwritten = bytes;
  while (unwritten.length > 0) {
    const written = await writer.write(unwritten);
    unwritten = unwritten.subarray(written);
  }
}

/** A whole stream, or undefined as soon as it passes the limit. */
export async function collect(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  maxBytes: number,
): Promise<Uint8Array | undefined> {
  const kept: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    kept.push(chunk);
  }
  return Buffer.concat(kept);
}
