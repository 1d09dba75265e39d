// Reads a whole transcript of Codex, for the audit. The host records the end of each call, a script's too, and that is
// read as the hooks read it. Older releases kept only what the model was told.
import { join, resolve } from "node:path";
import { type JsonObject, parseJson, stringOf } from "../../platform/json.ts";
import { exited, objectIn, textIn, UNKNOWN } from "../claude_format.ts";
import type { Ending } from "../event.ts";
import {
  type Author,
  type Entry,
  type Happening,
  OPEN_CALLS,
  Recent,
  timeOf,
  type TranscriptFormat,
  type TranscriptReader,
} from "../transcript.ts";
import {
  argumentsOf,
  asHookFields,
  callOf,
  folderOf,
  MAY_TYPE,
  type RecordedCall,
  recordedEnding,
  textsOf,
  timesOf,
  withGap,
} from "./events.ts";

const KNOWN =
  /^(session_meta|turn_context|event_msg|response_item|compacted|world_state|token_usage_record|inter_agent_communication\w*)$/;
const SHELLS = ["exec_command", "shell", "shell_command"];
const MAY_RUN_TESTS = /test|spec|check/i;
const RECENT_TYPINGS = 16;

/** The host's heading comes first, so no command can write it. */
const EXITED =
  /^(?:Exit code: |(?:Chunk ID: .*\n)?Wall time: .*\nProcess exited with code )(\d+)\n(?:.*\n){0,3}?Output:\n?/;

function endingInReply(reply: string): Ending {
  const [heading, code] = EXITED.exec(reply) ?? [];
  if (heading) return withGap(exited(Number(code), reply.slice(heading.length)));
  const { output, metadata } = objectIn(reply.startsWith("{") ? parseJson(reply) : undefined);
  const { exit_code } = objectIn(metadata);
  return typeof exit_code === "number" ? withGap(exited(exit_code, textIn(output) ?? "")) : UNKNOWN;
}

class Reader implements TranscriptReader {
  readonly #open = new Recent<RecordedCall>(OPEN_CALLS);
  /** The calls and scripts that may have typed Ctrl-C into a command. */
  readonly #typings = new Recent<RecordedCall>(RECENT_TYPINGS);
  readonly #endedProcesses = new Recent<true>(OPEN_CALLS);
  /** Those that a script left running. Which command each is shows only at its end. */
  readonly #leftRunning = new Recent<true>(OPEN_CALLS);
  #place: Pick<Entry, "atMs" | "cwd"> = { atMs: NaN };
  #lastWords?: Entry;
  #hasItems = false;
  #hasSpoken = false;
  #turn?: string;

  constructor(private readonly author: Author) {}

  read(record: JsonObject): Entry[] | undefined {
    if (!KNOWN.test(textIn(record.type) ?? "")) return undefined;
    const payload = objectIn(record.payload);
    const isSetting = record.type === "session_meta" || record.type === "turn_context";
    this.#place = { atMs: timeOf(record), cwd: isSetting && textIn(payload.cwd) || this.#place.cwd };
    // A fork may leave its history in the other thread's file.
    if (isSetting) return payload.forked_from_id && !this.author.isSubagent ? this.#here({ kind: "gap" }) : [];
    switch (payload.type) {
      case "function_call":
      case "custom_tool_call":
        return this.#request(payload);
      case "function_call_output":
      case "custom_tool_call_output":
        return this.#reply(payload);
      case "item_completed":
        return this.#item(payload);
      case "message":
        if (payload.role !== "assistant") return this.end();
        this.#hasSpoken = true;
        this.#lastWords = payload.phase === "commentary"
          ? undefined
          : this.#stop(payload.id ?? this.#turn ?? record.timestamp, textsOf(payload.content).join("\n"));
        return [];
      case "task_started":
        [this.#turn, this.#hasSpoken] = [textIn(payload.turn_id), false];
        return this.end();
      case "task_complete":
        if (this.#hasSpoken) return this.end();
        this.#lastWords = this.#stop(payload.turn_id ?? record.timestamp, textIn(payload.last_agent_message) ?? "");
        return this.end();
      case "turn_aborted":
        this.#lastWords = undefined;
    }
    return [];
  }

  lost(start: string): Entry[] {
    return /"type":"(CommandExecution|FileChange)"/.test(start) ? this.#here({ kind: "gap" }) : [];
  }

  end(): Entry[] {
    const stop = this.#lastWords;
    this.#lastWords = undefined;
    if (!stop) return [];
    return this.#leftRunning.takeAll().length > 0 ? [{ ...stop, kind: "gap" }, stop] : [stop];
  }

  #here(...all: Happening[]): Entry[] {
    return all.map((one) => ({ ...one, ...this.#place }));
  }

  #stop(id: unknown, message: string): Entry {
    return { kind: "stop", id: `${stringOf(id)} ${message.length}`, message, ...this.#place };
  }

  #request(request: JsonObject): Entry[] {
    const call = { id: stringOf(request.call_id), request, startMs: this.#place.atMs };
    this.#lastWords = undefined;
    this.#open.set(call.id, call);
    if (request.name === "write_stdin" || (request.name === "exec" && MAY_TYPE.test(textIn(request.input) ?? ""))) {
      this.#typings.set(call.id, call);
    }
    return [];
  }

  #item(payload: JsonObject): Entry[] {
    const item = objectIn(payload.item);
    // A subagent may start with a copy of its parent's history.
    if (this.author.isSubagent && (payload.thread_id ?? this.author.id) !== this.author.id) return [];
    const subagents = [item.agent_thread_id, item.receiver_thread_ids].flat().flatMap((id) => textIn(id) ?? []);
    if (subagents.length > 0) return this.#here(...subagents.map((id): Happening => ({ kind: "subagent", id })));
    if (item.type !== "CommandExecution" && item.type !== "FileChange") return [];
    this.#hasItems = true;
    this.#endedProcesses.set(stringOf(item.process_id), true);
    this.#leftRunning.take(stringOf(item.process_id));
    const id = stringOf(item.id);
    const recorded = { id, request: this.#open.take(id)?.request, item, ...timesOf(payload) };
    const call = callOf(asHookFields({ id, item }) ?? {}, folderOf(recorded) ?? this.#place.cwd);
    const ending = recordedEnding(recorded, this.#typings.values()) ?? UNKNOWN;
    return this.#here({ kind: "call", call: { ...call, ...ending }, startMs: recorded.startMs });
  }

  #reply({ call_id, output }: JsonObject): Entry[] {
    const recorded = this.#open.take(stringOf(call_id));
    if (!recorded?.request) return [];
    const [request, reply] = [recorded.request, textsOf(output).join("\n")];
    if (request.name === "exec") return this.#scriptReply(recorded, reply);
    if (request.name === "spawn_agent") {
      return this.#here({ kind: "subagent", id: textIn(objectIn(parseJson(reply)).agent_id) });
    }
    const { cmd, command, workdir } = argumentsOf(request);
    const words = [cmd ?? command].flat();
    const isPatch = request.name === "apply_patch" || words[0] === "apply_patch";
    if (!isPatch && !SHELLS.includes(stringOf(request.name))) return [];
    const line = /^-l?c$/.test(stringOf(words[1])) || isPatch ? words.at(-1) : words.map(stringOf).join(" ");
    const fields = { tool_name: isPatch ? "apply_patch" : "Bash", tool_input: { command: request.input ?? line } };
    const call = callOf(fields, this.#place.cwd && resolve(this.#place.cwd, textIn(workdir) ?? ""));
    const ending = recordedEnding({ ...recorded, reply }, []) ?? endingInReply(reply);
    return this.#here({ kind: "call", call: { ...call, ...ending } });
  }

  #scriptReply(script: RecordedCall, reply: string): Entry[] {
    if (!reply.startsWith("Script running")) script.endMs = this.#place.atMs;
    const source = textIn(script.request?.input) ?? "";
    if (!this.#hasItems && /exec_command|apply_patch/.test(source)) return this.#here({ kind: "gap" });
    if (!source.includes("exec_command") || !MAY_RUN_TESTS.test(source)) return [];
    for (const [, process = ""] of reply.matchAll(/"session_id":\s*(\d+)/g)) {
      if (!this.#endedProcesses.get(process)) this.#leftRunning.set(process, true);
    }
    return [];
  }
}

export const codexTranscripts: TranscriptFormat = {
  host: "codex",
  usualFolders: (home) =>
    ["sessions", "archived_sessions"].map((name) => join(Deno.env.get("CODEX_HOME") || join(home, ".codex"), name)),
  authorOf({ type, payload }, path) {
    if (!KNOWN.test(textIn(type) ?? "") || payload === undefined) return undefined;
    const { id, source, parent_thread_id } = objectIn(type === "session_meta" ? payload : undefined);
    const { subagent } = objectIn(source);
    const parent = textIn(parent_thread_id ?? objectIn(objectIn(subagent).thread_spawn).parent_thread_id);
    return { id: textIn(id) ?? path, isSubagent: subagent !== undefined, parent };
  },
  reader: (author) => new Reader(author),
};
