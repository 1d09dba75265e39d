// What a host's transcript shows of a session, in terms that are the same for every host. Only the audit reads these.
import type { JsonObject } from "../platform/json.ts";
import { textIn, UNKNOWN } from "./claude_format.ts";
import type { Ending, HostCall } from "./event.ts";

export type Happening =
  /** A call that goes to the background is given again when it ends. `startMs` is there if it may have begun long before. */
  | { kind: "call"; call: HostCall & Ending; startMs?: number }
  /** The agent ends its turn. A copy of it in a resumed or forked session has the same `id`. */
  | { kind: "stop"; id: string; message: string }
  /** A subagent works, whose calls are in a transcript of its own. */
  | { kind: "subagent"; id?: string }
  /** Calls may have been made that the transcript does not show. */
  | { kind: "gap" };

export type Entry = Happening & { atMs: number; cwd?: string };

/** Whose transcript a file is. */
export interface Author {
  id: string;
  isSubagent: boolean;
  /** The session that started the subagent, if the file shows it. */
  parent?: string;
}

export interface TranscriptReader {
  /** Undefined for a record of an unknown kind. */
  read(record: JsonObject): Entry[] | undefined;
  /** Given the start of a line that cannot be read. */
  lost?(start: string): Entry[];
  end(): Entry[];
}

export interface TranscriptFormat {
  host: string;
  usualFolders(home: string): string[];
  /** Undefined unless the record shows that the file is this host's. */
  authorOf(record: JsonObject, path: string): Author | undefined;
  reader(author: Author, path: string): TranscriptReader;
}

export function timeOf({ timestamp }: JsonObject): number {
  return Date.parse(textIn(timestamp) ?? "");
}

/** The end of a turn, after the calls that are still open, whose ends are then unknown. */
export function stopWithUnanswered(stop: Entry, open: Recent<HostCall>): Entry[] {
  return [...open.takeAll().map((call): Entry => ({ ...stop, kind: "call", call: { ...call, ...UNKNOWN } })), stop];
}

/** How many IDs of one file are remembered, to know a record that it repeats. */
export const REMEMBERED_IDS = 50_000;
export const OPEN_CALLS = 256;

/** Forgets its older half when it is full, so that no file is too large for memory. */
export class Recent<Value> {
  #newer = new Map<string, Value>();
  #older = new Map<string, Value>();

  constructor(private readonly size: number) {}

  get(key: string): Value | undefined {
    return this.#newer.get(key) ?? this.#older.get(key);
  }

  set(key: string, value: Value): void {
    if (this.#newer.size >= this.size) [this.#older, this.#newer] = [this.#newer, new Map()];
    this.#older.delete(key);
    this.#newer.set(key, value);
  }

  take(key: string): Value | undefined {
    const value = this.get(key);
    for (const map of [this.#older, this.#newer]) map.delete(key);
    return value;
  }

  values(): Value[] {
    return [...this.#older.values(), ...this.#newer.values()];
  }

  takeAll(): Value[] {
    const all = this.values();
    for (const map of [this.#older, this.#newer]) map.clear();
    return all;
  }
}
