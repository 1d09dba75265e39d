// Finds transcripts, tells whose they are, and reads them a line at a time.
import { Buffer } from "node:buffer";
import { basename, dirname, join } from "node:path";
import { claudeCodeTranscripts } from "../../hosts/claude_code/transcript.ts";
import { codexTranscripts } from "../../hosts/codex/transcript.ts";
import { geminiTranscripts } from "../../hosts/gemini/transcript.ts";
import type { Author, Entry, TranscriptFormat } from "../../hosts/transcript.ts";
import { isObject, type JsonObject, parseJson } from "../../platform/json.ts";
import { chunksOf, LongLine, readLines, TOO_LONG } from "../../platform/lines.ts";
import { decodeText } from "../../platform/text.ts";
import { realPath } from "../projects/project.ts";

const FORMATS = [claudeCodeTranscripts, codexTranscripts, geminiTranscripts];

const MAX_RECORD_BYTES = 2 * 1_048_576;
/** Once parsed, a record of many small values takes some thirty times its size. */
const MAX_RECORD_VALUES = 50_000;
/** A file that has not shown its host by then is no transcript. */
const MAX_OPENING_LINES = 1000;
const START_BYTES = 2048;
/** The hosts keep other files beside their transcripts, and those are not worth a mention. */
const NAMED_AS_TRANSCRIPT = /\.jsonl(\.\w+)?$|^session-.*\.json$/;

export interface Transcript extends Author {
  path: string;
  bytes: number;
  format: TranscriptFormat;
}

export interface Unread {
  files: number;
  damaged_lines: number;
  unknown_lines: number;
  long_lines: number;
}

type Line = { record: JsonObject; bytes: number } | { fault: "damaged_lines" | "long_lines"; start: string };

export function usualFolders(home: string): string[] {
  return FORMATS.flatMap((format) => format.usualFolders(home));
}

/** PowerShell saves a copy as UTF-16. */
async function* asUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let decoder: TextDecoder | false | undefined;
  for await (const chunk of chunks) {
    const mark = decoder === undefined && chunk.toString("hex", 0, 2);
    decoder ??= (mark === "fffe" || mark === "feff") && new TextDecoder(mark === "fffe" ? "utf-16le" : "utf-16be");
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
}

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');

function hasTooManyValues(json: Uint8Array): boolean {
  if (json.length < MAX_RECORD_VALUES) return false;
  let [values, isInText] = [0, false];
  for (let place = 0; place < json.length; place++) {
    const byte = json[place];
    if (byte === BACKSLASH) place++;
    else if (byte === QUOTE) isInText = !isInText;
    else if (!isInText && (byte === COMMA || byte === BRACKET || byte === BRACE)) values++;
  }
  return values > MAX_RECORD_VALUES;
}

async function* linesOf(path: string): AsyncGenerator<Line> {
  const file = Deno.openSync(path);
  try {
    const decoder = new TextDecoder();
    const chunks = asUtf8(chunksOf({ read: (buffer) => Promise.resolve(file.readSync(buffer)) }));
    let isFirst = true;
    for await (const line of readLines(chunks, MAX_RECORD_BYTES, () => true)) {
      if (line === TOO_LONG || line instanceof LongLine) {
        yield { fault: "long_lines", start: line === TOO_LONG ? "" : line.start };
        continue;
      }
      if (hasTooManyValues(line)) {
        yield { fault: "long_lines", start: decoder.decode(line.subarray(0, START_BYTES)) };
        continue;
      }
      const text = decoder.decode(line).trim();
      if (text === "") continue;
      // Older releases of Gemini CLI wrote one indented document.
      const isDocument = isFirst && text === "{" && file.statSync().size <= MAX_RECORD_BYTES;
      const bytes = isDocument && Deno.readFileSync(path);
      const whole = bytes && !hasTooManyValues(bytes) && parseJson(decodeText(bytes));
      if (isObject(whole)) return yield { record: whole, bytes: file.statSync().size };
      isFirst = false;
      const record = text.startsWith("{") ? parseJson(text) : undefined;
      yield isObject(record) ? { record, bytes: line.length + 1 } : { fault: "damaged_lines", start: text };
    }
  } finally {
    file.close();
  }
}

async function transcriptAt(path: string): Promise<Transcript | undefined> {
  const { isFile, size } = Deno.statSync(path);
  // Opening a pipe would wait for a writer.
  if (!isFile) return undefined;
  let count = 0;
  for await (const line of linesOf(path)) {
    if (++count > MAX_OPENING_LINES) break;
    if (!("record" in line)) continue;
    for (const format of FORMATS) {
      const author = format.authorOf(line.record, path);
      if (author) return { ...author, path, bytes: size, format };
    }
  }
}

/** An error of the system, as opposed to a fault of ours. */
function isFileError(error: unknown): boolean {
  return error instanceof Error && "code" in error;
}

/** Each file once, however many paths lead to it. */
export async function findTranscripts(paths: string[], unread: Unread): Promise<Transcript[]> {
  const [found, visited] = [[] as Transcript[], new Set<string>()];
  const visit = async (given: string, isNamed: boolean): Promise<void> => {
    const { path, isFolder } = realPath(given);
    if (visited.has(path)) return;
    visited.add(path);
    try {
      if (isFolder) {
        const names = [...Deno.readDirSync(path)].map(({ name }) => name).sort();
        for (const name of names) if (name !== ".git" && name !== "node_modules") await visit(join(path, name), false);
        return;
      }
      const transcript = await transcriptAt(path);
      if (!transcript) return void (unread.files += Number(isNamed || NAMED_AS_TRANSCRIPT.test(basename(path))));
      found.push(transcript);
      // Claude Code and Gemini CLI keep a session's subagents in a folder beside its file.
      const beside = join(dirname(path), transcript.id);
      if (isNamed && /^[\w-]+$/.test(transcript.id) && realPath(beside).isFolder) await visit(beside, false);
    } catch (error) {
      if (!isFileError(error)) throw error;
      unread.files++;
    }
  };
  for (const path of paths) await visit(path, true);
  return found;
}

/** `onRead` is told the size of each record. */
export async function* entriesOf(
  transcript: Transcript,
  unread: Unread,
  onRead: (bytes: number) => void,
): AsyncGenerator<Entry> {
  const reader = transcript.format.reader(transcript, transcript.path);
  try {
    for await (const line of linesOf(transcript.path)) {
      if ("fault" in line) {
        unread[line.fault]++;
        yield* reader.lost?.(line.start) ?? [];
        continue;
      }
      onRead(line.bytes);
      const entries = reader.read(line.record);
      if (!entries) unread.unknown_lines++;
      for (const entry of entries ?? []) yield entry;
    }
  } catch (error) {
    if (!isFileError(error)) throw error;
    unread.files++;
  }
  yield* reader.end();
}
