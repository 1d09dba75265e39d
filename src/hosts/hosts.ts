// The one list of the hosts that have hooks.
import type { JsonObject } from "../platform/json.ts";
import { claudeCode } from "./claude_code/events.ts";
import { codex } from "./codex/events.ts";
import { type Answer, type HookEvent, readEvent, type Translator, writeAnswer } from "./event.ts";
import { gemini } from "./gemini/events.ts";

export const TRANSLATORS = { "claude-code": claudeCode, codex, gemini };

export type HookHost = keyof typeof TRANSLATORS;

/** How the engine hears a host, and answers it. */
export interface Host {
  /** Undefined for an event that is none of our business. Throws INVALID_ARGUMENTS if it is no event at all. */
  read(input: unknown): HookEvent | undefined;
  /** `input` is the event that is answered. */
  write(answer: Answer, input: JsonObject): JsonObject;
}

const hostOf = (translator: Translator): Host => ({
  read: (input) => readEvent(input, translator),
  write: (answer, input) => writeAnswer(answer, input, translator),
});

export const HOOK_HOSTS: Record<HookHost, Host> = {
  "claude-code": hostOf(claudeCode),
  codex: hostOf(codex),
  gemini: hostOf(gemini),
};
