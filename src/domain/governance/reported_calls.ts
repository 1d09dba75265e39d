import type { ToolCall } from "./evidence.ts";
import { callDigest } from "./loops.ts";

/** A tool call as an agent reports it at a check-in. */
export interface ReportedCall {
  tool: string;
  is_bad: boolean;
  is_edit?: boolean;
  summary?: string;
  call_digest?: string;
  result_digest?: string;
}

/** The usual names of tools that do nothing but edit. A shell, or an editor that also shows files, needs `is_edit`. */
const EDITING_TOOL = /^((multi|notebook)_?)?(edit|write|create|insert|(str_)?replace|(apply_)?patch)(_?file)?$/i;

export function toolCallOf(
  { tool, is_bad, is_edit = EDITING_TOOL.test(tool), summary, call_digest, result_digest = summary }: ReportedCall,
  at: number,
): ToolCall {
  return {
    tool,
    ok: !is_bad,
    changes: is_edit && !is_bad || undefined,
    at,
    call: callDigest(tool, call_digest),
    result: callDigest(tool, result_digest ?? (is_bad ? "failed" : undefined)),
  };
}

/** Reported calls carry no time, so they are spread evenly over the time since the last check-in. */
export function toolCallsOf(results: ReportedCall[], since: number, now: number): ToolCall[] {
  const gap = Math.max(0, now - since) / results.length;
  return results.map((result, index) => toolCallOf(result, now - gap * (results.length - 1 - index)));
}

/**
 * Some clients send their last few calls each time. An overlap is dropped only when it holds different calls and
 * something new follows it, since otherwise it may be a loop.
 */
export function withoutOverlap(held: ToolCall[], sent: ToolCall[]): ToolCall[] {
  const keyOf = ({ call, result, ok }: ToolCall): string => `${call} ${result} ${ok}`;
  const before = held.map(keyOf);
  const now = sent.map(keyOf);
  for (let length = Math.min(before.length, now.length - 1); length > 1; length--) {
    const overlap = now.slice(0, length);
    const repeats = overlap.every((key, index) => key === before[before.length - length + index]);
    if (repeats && new Set(overlap).size > 1 && now.slice(length).some((key) => !overlap.includes(key))) {
      return sent.slice(length);
    }
  }
  return sent;
}
