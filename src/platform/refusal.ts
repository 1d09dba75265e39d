import { type ErrorCode, NEXT_ACTIONS } from "./error_codes.ts";

export interface ErrorBody {
  code: ErrorCode;
  message: string;
  next_action: string;
  [detail: string]: unknown;
}

/** An expected failure. Its details reach the caller; `next_action` among them replaces the code's usual one. */
export class Refusal extends Error {
  constructor(readonly code: ErrorCode, message: string, readonly details: Record<string, unknown> = {}) {
    super(message);
  }

  body(): ErrorBody {
    return { code: this.code, message: this.message, next_action: NEXT_ACTIONS[this.code], ...this.details };
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Gives any thrown value a code, so that no caller sees a stack trace. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof Deno.errors.NotCapable) {
    return new Refusal("FILE_UNAVAILABLE", error.message.replace(/, (specify|run again) .*/s, ""), {
      next_action: "Use a path outside /dev, /proc and /sys, which this program may not touch.",
    });
  }
  const fromOperatingSystem = error instanceof Error && "code" in error && /^E[A-Z]+$/.test(String(error.code));
  return new Refusal(fromOperatingSystem ? "FILE_UNAVAILABLE" : "INTERNAL_ERROR", messageOf(error));
}

/** One thing wrong with a document or a call, and where. */
export interface Problem {
  path: string;
  message: string;
  code?: ErrorCode;
}

const MAX_LISTED_PROBLEMS = 50;
const MAX_PROBLEM_CHARS = 300;
/** Each path is given twice, and the whole must stay well under what a host accepts as a result. */
const MAX_LISTED_BYTES = 10_000;

/** Reports every problem at once, bounded so that a huge bad input cannot make a huge error. */
export function refuseProblems(code: ErrorCode, problems: Problem[]): Refusal {
  const listed: Problem[] = [];
  let bytes = 0;
  for (const problem of problems.slice(0, MAX_LISTED_PROBLEMS)) {
    if (bytes > MAX_LISTED_BYTES) break;
    listed.push({ ...problem, path: problem.path.slice(0, MAX_PROBLEM_CHARS) });
    bytes += new TextEncoder().encode(JSON.stringify(listed.at(-1))).length;
  }
  const lines = listed.map(({ path, message, code }) => `${path}: ${code ? `${code}: ` : ""}${message}`);
  if (problems.length > listed.length) lines.push(`and ${problems.length - listed.length} more`);
  return new Refusal(code, lines.join("\n"), { fields: listed.map(({ path }) => path) });
}

/** Thrown by work that was set going and never heard from again, so that its outcome is unknown. */
export class Unanswered extends Error {}
