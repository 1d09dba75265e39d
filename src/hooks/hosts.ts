import { claudeCode } from "./translators/claude_code.ts";
import { codex } from "./translators/codex.ts";
import { gemini } from "./translators/gemini.ts";

export const TRANSLATORS = { "claude-code": claudeCode, codex, gemini };

export type HookHost = keyof typeof TRANSLATORS;
