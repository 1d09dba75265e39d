// No event follows a call that Copilot CLI's own rules or the person refuse. The transcript has it.
import { stringOf } from "../../platform/json.ts";
import { objectIn, textIn } from "../claude_format.ts";
import { areAlike, callsIn, type Entry, type LoggedCall } from "./transcript.ts";

const BY_RULE = "Permission to run this tool was denied due to the following rules";

export interface RefusedCall extends LoggedCall {
  between: { fromMs: number; toMs: number };
}

/** A transcript with a refusal holds one of these. */
export const SIGNS_OF_REFUSAL = [BY_RULE, '"kind":"denied', '"kind":"cancelled"'];

export function isDenied({ end }: LoggedCall): boolean {
  const { code } = objectIn(end?.data.error);
  return code === "denied" || code === "rejected";
}

/**
 * The host asks for permission only once every hook has let the call through. A hook's denial does not count: it may be
 * ours, of a second try, and would then be taken for the end of the first.
 */
function refusalOf(call: LoggedCall, permissions: Entry[]): Entry | undefined {
  if (call.end && !isDenied(call)) return undefined;
  if (textIn(objectIn(call.end?.data.error).message)?.startsWith(BY_RULE)) return call.end;
  const requests = permissions.map(({ data }) => objectIn(data.permissionRequest))
    .filter(({ toolCallId }) => toolCallId === call.id);
  // A request to leave the sandbox may follow a run inside it.
  if (requests.some(({ kind, requestSandboxBypass }) => kind === "hook" || requestSandboxBypass)) return undefined;
  // Escape at the prompt cancels the request, and then the call has no end.
  return permissions.find(({ data }) =>
    requests.length > 0 && data.toolCallId === call.id &&
    /^(denied|cancelled)/.test(stringOf(objectIn(data.result).kind))
  );
}

/** Oldest first. One that could be taken for another call of the same time is left out. */
export function refusedIn(entries: Entry[]): RefusedCall[] {
  const permissions = entries.filter(({ type }) => type.startsWith("permission."));
  const calls = callsIn(entries).map((call) => ({ ...call, refusal: refusalOf(call, permissions) }));
  return calls.flatMap((call) => {
    if (!call.refusal) return [];
    const [fromMs, toMs] = [call.start.atMs, call.refusal.atMs];
    const hasTwin = calls.some((other) =>
      other !== call && areAlike(call, other) && other.start.atMs <= toMs &&
      ((other.refusal ?? other.end)?.atMs ?? Infinity) >= fromMs
    );
    return hasTwin ? [] : [{ ...call, between: { fromMs, toMs } }];
  });
}
