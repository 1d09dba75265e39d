// Reads a whole transcript of Claude Code, for the audit. A call's ending is read as its hook event would be.
import { join } from "node:path";
import { isObject, type JsonObject, stringOf } from "../../platform/json.ts";
import { exited, NEVER_RAN, objectIn, STILL_RUNNING, textIn, UNKNOWN } from "../claude_format.ts";
import type { Ending, HostCall } from "../event.ts";
import {
  type Entry,
  type Happening,
  OPEN_CALLS,
  Recent,
  REMEMBERED_IDS,
  stopWithUnanswered,
  timeOf,
  type TranscriptFormat,
  type TranscriptReader,
} from "../transcript.ts";
import { callOf, endingInBatch, endingOfFailure, endingOfUse } from "./events.ts";
import { commandsEndedIn } from "./notices.ts";
import { wasRefused } from "./refusals.ts";

/** Records that hold neither a call nor a message of the agent. */
const BOOKKEEPING =
  /^(system|summary|progress|mode|tag|call-started|tools-used|queue-operation|last-prompt|atis-latch|pr-link|permission-mode|api-request.*|agent-\w+|.*-(snapshot|state|title))$/;

function textOf(content: unknown): string {
  return textIn(content) ?? [content].flat().flatMap((block) => textIn(objectIn(block).text) ?? []).join("\n");
}

/** A subagent's transcript has only the text that its model was shown. */
function endingInText(text: string): Ending {
  if (/^Command .{0,200}background.{0,40}ID: /.test(text)) return STILL_RUNNING;
  return { ...exited(0, text), ...text.startsWith("<persisted-output>") && { outputKept: "start" } };
}

function endingOf(call: HostCall, result: JsonObject, record: JsonObject): Ending {
  const [text, response] = [textOf(result.content), record.toolUseResult];
  if (wasRefused(record)) return NEVER_RAN;
  if (result.is_error) {
    const ending = endingInBatch(call, text) ?? endingOfFailure(call, { error: text });
    // The host's own words about a command are not its output.
    return call.kind === "shell" && ending.exitCode === undefined && !ending.neverRan ? UNKNOWN : ending;
  }
  if (call.kind !== "shell") return { outcome: "succeeded" };
  return isObject(response) ? endingOfUse(call, { tool_response: response }) : endingInText(text);
}

class Reader implements TranscriptReader {
  readonly #seen = new Recent<true>(REMEMBERED_IDS);
  readonly #open = new Recent<HostCall>(OPEN_CALLS);
  /** By the call's ID, and by its task's. */
  readonly #background = new Recent<{ call: HostCall; startMs: number }>(OPEN_CALLS);
  #lastWords?: Entry & { kind: "stop" };
  #place: Pick<Entry, "atMs" | "cwd"> = { atMs: NaN };
  #hasCalls = false;
  #hasOwnSubagents = false;

  read(record: JsonObject): Entry[] | undefined {
    const { type, uuid } = record;
    if (type !== "user" && type !== "assistant" && type !== "attachment") {
      return BOOKKEEPING.test(textIn(type) ?? "") ? [] : undefined;
    }
    if (typeof uuid === "string") {
      if (this.#seen.get(uuid)) return [];
      this.#seen.set(uuid, true);
    }
    this.#place = { atMs: timeOf(record), cwd: textIn(record.cwd) ?? this.#place.cwd };
    this.#hasOwnSubagents ||= record.isSidechain === true;
    if (type === "attachment") return this.#notices(textOf(objectIn(record.attachment).prompt));
    return type === "assistant" ? this.#reply(record) : this.#input(record);
  }

  /** Older releases do not mark the end of a turn, so words are the last only once no call has followed them. */
  end(): Entry[] {
    const stop = this.#lastWords;
    this.#lastWords = undefined;
    if (!stop) return [];
    return stopWithUnanswered(stop, this.#open);
  }

  #here(...all: Happening[]): Entry[] {
    return all.map((one) => ({ ...one, ...this.#place }));
  }

  #reply(record: JsonObject): Entry[] {
    const { id, content, stop_reason } = objectIn(record.message);
    const uses = [content].flat().map(objectIn).filter(({ type }) => type === "tool_use");
    for (const { id, name, input } of uses) {
      const call = callOf({ tool_use_id: id, tool_name: name, tool_input: input }, this.#place.cwd);
      this.#open.set(stringOf(id), { ...call, input: null });
    }
    if (record.isSidechain || record.isApiErrorMessage) return [];
    const text = textOf(content);
    if (uses.length > 0 || stop_reason === "tool_use") this.#lastWords = undefined;
    else if (text) {
      const key = `${id ?? stringOf(record.uuid)} ${stringOf(record.timestamp)}`;
      const earlier = id && this.#lastWords?.id.startsWith(`${id} `) ? this.#lastWords.message.slice(-20_000) : "";
      this.#lastWords = { kind: "stop", id: key, message: `${earlier}\n${text}`, ...this.#place };
    }
    return [];
  }

  #input(record: JsonObject): Entry[] {
    const { content } = objectIn(record.message);
    const results = [content].flat().map(objectIn).filter(({ type }) => type === "tool_result");
    if (results.length > 0) return results.flatMap((result) => this.#result(result, record));
    // What a summary at the start of a file stands for is in some other file.
    if (record.isCompactSummary) return this.#hasCalls ? this.end() : [...this.end(), ...this.#here({ kind: "gap" })];
    const text = textOf(content);
    // A command that the person ran in the session may well have been the tests.
    const byPerson = /^<bash-input>.*(test|spec)/.test(text) ? this.#here({ kind: "gap" }) : [];
    return [...record.isSidechain ? [] : this.end(), ...byPerson, ...this.#notices(text)];
  }

  #result(result: JsonObject, record: JsonObject): Entry[] {
    const id = stringOf(result.tool_use_id);
    const call = this.#open.take(id);
    this.#hasCalls = true;
    if (!call) return this.#here({ kind: "gap" });
    const response = objectIn(record.toolUseResult);
    const ending = endingOf(call, result, record);
    if (call.tool === "Agent" || call.tool === "Task" || (call.tool === "Skill" && response.agentId)) {
      const agent = textIn(response.agentId) ?? /^agentId: (\w+)/m.exec(textOf(result.content))?.[1];
      return ending.neverRan || this.#hasOwnSubagents ? [] : this.#here({ kind: "subagent", id: agent });
    }
    if (call.tool === "TaskOutput") {
      const { task_id, exitCode, output } = objectIn(response.task);
      return typeof exitCode === "number" ? this.#ended(stringOf(task_id), exited(exitCode, textIn(output) ?? "")) : [];
    }
    if (ending.stillRunning) {
      for (const key of [id, ending.backgroundId ?? id]) this.#background.set(key, { call, startMs: this.#place.atMs });
    }
    return this.#here({ kind: "call", call: { ...call, ...ending } });
  }

  #notices(prompt: string): Entry[] {
    return commandsEndedIn(prompt).flatMap(({ id = "", outcome, exitCode, output }) =>
      this.#ended(id, { outcome, exitCode, output })
    );
  }

  #ended(key: string, ending: Ending): Entry[] {
    const started = this.#background.take(key);
    return started ? this.#here({ kind: "call", startMs: started.startMs, call: { ...started.call, ...ending } }) : [];
  }
}

export const claudeCodeTranscripts: TranscriptFormat = {
  host: "claude-code",
  usualFolders: (home) => [join(Deno.env.get("CLAUDE_CONFIG_DIR") || join(home, ".claude"), "projects")],
  authorOf({ type, message, sessionId, agentId, isSidechain }, path) {
    if ((type !== "user" && type !== "assistant") || objectIn(message).content === undefined) return undefined;
    const session = textIn(sessionId) ?? path;
    return isSidechain
      ? { id: textIn(agentId) ?? path, isSubagent: true, parent: session }
      : { id: session, isSubagent: false };
  },
  reader: () => new Reader(),
};
