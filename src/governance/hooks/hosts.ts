import { claudeCode } from "./claude_code.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";

export const TRANSLATORS = { "claude-code": claudeCode, codex, gemini };

export type HookHost = keyof typeof TRANSLATORS;
