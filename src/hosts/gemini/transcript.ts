// Reads a whole transcript of Gemini CLI, for the audit. It writes a reply again each time that one of its calls changes,
// so words are the turn's last only once a prompt, or the end of the file, has followed them.
import { basename, dirname, join } from "node:path";
import { type JsonObject, stringOf } from "../../platform/json.ts";
import { NEVER_RAN, objectIn, tailOf, textIn, UNKNOWN } from "../claude_format.ts";
import type { HostCall } from "../event.ts";
import {
  type Entry,
  OPEN_CALLS,
  Recent,
  REMEMBERED_IDS,
  stopWithUnanswered,
  timeOf,
  type TranscriptFormat,
  type TranscriptReader,
} from "../transcript.ts";
import { endingOf, startingCall } from "./events.ts";
import { wasRefused } from "./refusals.ts";

const MAX_PATH_BYTES = 4096;
const WORKSPACE = /^<session_context>.*?Workspace Directories:\**\s*- ([^\n]+)/s;

function textOf(content: unknown): string {
  return textIn(content) ??
    [content].flat().map(objectIn).flatMap(({ text, thought }) => thought ? [] : textIn(text) ?? []).join("");
}

class Reader implements TranscriptReader {
  readonly #done = new Recent<true>(REMEMBERED_IDS);
  readonly #open = new Recent<HostCall>(OPEN_CALLS);
  #lastWords?: Entry & { kind: "stop" };

  constructor(private cwd: string | undefined) {}

  read(record: JsonObject): Entry[] | undefined {
    const { type, content, directories, sessionId, messages = objectIn(record.$set).messages } = record;
    this.cwd ??= textIn([directories].flat()[0]);
    if (Array.isArray(messages)) {
      return messages.map(objectIn).filter(({ type }) => type).flatMap((one) => this.read(one) ?? []);
    }
    if (type === "gemini") return this.#reply(record);
    if (type === "user") {
      this.cwd ??= WORKSPACE.exec(textOf(content))?.[1];
      return this.end();
    }
    const isKnown = sessionId ?? record.$set ?? record.$patch ?? record.$rewindTo;
    return isKnown || /^(info|warning|error)$/.test(textIn(type) ?? "") ? [] : undefined;
  }

  end(): Entry[] {
    const stop = this.#lastWords;
    this.#lastWords = undefined;
    if (!stop) return [];
    this.#done.set(stop.id, true);
    return stopWithUnanswered(stop, this.#open);
  }

  #reply(record: JsonObject): Entry[] {
    const [id, message] = [stringOf(record.id), textOf(record.content)];
    if (this.#done.get(id)) return [];
    const calls = Array.isArray(record.toolCalls) ? record.toolCalls.map(objectIn) : [];
    this.#lastWords = calls.length === 0 && message
      ? { kind: "stop", id, message, atMs: timeOf(record), cwd: this.cwd }
      : undefined;
    return calls.flatMap((call) => this.#call(call, `${id} ${stringOf(call.id)}`));
  }

  #call(recorded: JsonObject, key: string): Entry[] {
    const { name, args, status, result, resultDisplay, agentId } = recorded;
    if (this.#done.get(key)) return [];
    const call = { ...startingCall({ tool_name: name, tool_input: args, cwd: this.cwd }), input: null };
    if (status !== "success" && status !== "error" && status !== "cancelled") {
      this.#open.set(key, call);
      return [];
    }
    this.#open.take(key);
    this.#done.set(key, true);
    const place = { atMs: timeOf(recorded), cwd: this.cwd };
    if (agentId || name === "invoke_agent") return [{ kind: "subagent", id: textIn(agentId), ...place }];
    const { output, error } = objectIn(objectIn(objectIn([result].flat()[0]).functionResponse).response);
    const ending = status === "cancelled"
      ? wasRefused(recorded) ? NEVER_RAN : UNKNOWN
      : endingOf(call, { llmContent: output, returnDisplay: resultDisplay, error: output ? undefined : error });
    return [{ kind: "call", call: { ...call, ...ending }, ...place }];
  }
}

export const geminiTranscripts: TranscriptFormat = {
  host: "gemini",
  usualFolders: (home) => [join(Deno.env.get("GEMINI_CLI_HOME") || home, ".gemini", "tmp")],
  authorOf({ sessionId: id, projectHash, kind }, path) {
    if (typeof id !== "string" || projectHash === undefined) return undefined;
    return kind === "subagent" ? { id, isSubagent: true, parent: basename(dirname(path)) } : { id, isSubagent: false };
  },
  reader({ isSubagent }, path) {
    const marker = join(dirname(path), isSubagent ? "../.." : "..", ".project_root");
    return new Reader(tailOf(marker, MAX_PATH_BYTES).trim() || undefined);
  },
};
