// Calls have ended. This is the whole of an after-tool event, and the first step of any other event that reports ends:
// some hosts show how a call ended only at a later call, a notice, a stop or the session's end.
import { dirname, resolve } from "node:path";
import { mayWeaken } from "../adapters/test_files/names.ts";
import { enabledGroups } from "../config/setup.ts";
import type { ChecksInLine, PlannedRun } from "../domain/checks/lines.ts";
import type { RunningCall, Write } from "../domain/sessions/session.ts";
import { callDigest, comparableOutput, showsFailure, waitingOf } from "../domain/governance/loops.ts";
import type { Answer, EndedCall } from "../hosts/event.ts";
import { sha256 } from "../platform/digest.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Transaction } from "../store/store.ts";
import type { DigestedCall } from "../workflows/agents/host_sessions.ts";
import { nameFor } from "../config/state_directory.ts";
import { realPath } from "../workflows/projects/project.ts";
import { type Recorded, Recording, type Seen } from "../workflows/sessions/recording.ts";
import { asLines, type Endings, type EventContext, isOurTool, keyOfGuardedCall, keyOfLine } from "./context.ts";

const REMINDER = "Check in with packr's process_agent_update: what you did, and your honest confidence.";
const KEY_CHARS = 20;
const MAX_EDITED_PATHS = 100;

/** A call as the record keeps it: with only digests of its arguments and its result, each under the `secret`. */
export function digested(call: EndedCall, secret: string, mayWrite: boolean, startedAt?: number): DigestedCall {
  const { tool, kind, outcome, exitCode, output, key, id } = call;
  const comparable = output !== undefined && kind === "shell" ? comparableOutput(output, outcome) : output;
  const step = {
    tool,
    ok: outcome === "succeeded",
    unknown: outcome === "unknown" || undefined,
    witnessed: outcome === "failed" || undefined,
    changes: mayWrite || undefined,
    hooked: true as const,
    shows_failure: kind === "shell" && mayWrite && outcome !== "failed" && showsFailure(output ?? "") || undefined,
    ...waitingOf(tool, call.shell?.line, startedAt && Date.now() - startedAt),
    // A late report with no line says nothing of which call it was, so it must not look like a repeat of another.
    call: callDigest(tool, secret + JSON.stringify(call.input ?? (call.late ? key : null))),
    result: comparable === undefined ? undefined : callDigest(tool, `${secret}${exitCode}\n${comparable}`),
  };
  return {
    kind: "tool_call",
    step,
    key: `call:${sha256(key === id ? key : secret + key).slice(0, KEY_CHARS)}`,
    call_id: callDigest(tool, id),
  };
}

/** An edit through a link changes two projects: the one that holds the link, and the one that holds the file. */
function editedPaths({ kind, paths = [] }: EndedCall, cwd: string | undefined): string[] | undefined {
  if (kind !== "edit" || paths.length === 0) return undefined;
  const absolute = paths.slice(0, MAX_EDITED_PATHS).map((path) => resolve(cwd ?? "", path));
  const inRealFolder = (path: string): string => realPath(dirname(path)).path + path.slice(dirname(path).length);
  return [...new Set(absolute.flatMap((path) => [inRealFolder(path), realPath(path).path]))];
}

/** Judges the checks in a line that has ended or gone to the background. Returns what the line says of them. */
async function gatherRuns(
  context: EventContext,
  call: EndedCall,
  started: RunningCall<PlannedRun> | undefined,
  endings: Endings,
): Promise<ChecksInLine | undefined> {
  // An end that is found late says nothing of the present files, unless they can be compared with those at its start.
  if (call.neverRan || (call.late && !started)) return undefined;
  if (!started?.plans && !(call.shell && context.mayRunCheck(call.shell).length > 0)) return undefined;
  return await (await import("./checks.ts")).gatherRuns(context, call, started, endings);
}

/** Notes a call that may have changed files, and looks at once at any tests that it names. */
async function gatherWrite(
  context: EventContext,
  call: EndedCall,
  write: Write,
  checks: ChecksInLine | undefined,
  endings: Endings,
): Promise<void> {
  const { shell, outcome } = call;
  const read = shell && await context.lines.read(shell);
  const effect = read ? (await import("../adapters/shell/line.ts")).effectOfLine(read) : undefined;
  const isOnlyChecks = checks?.plans.some(({ before, after }) =>
    [before, after].every((who) => /nothing|checks/.test(who))
  );
  // A merge may leave its conflicts in the files.
  const isEdit = call.kind === "edit" || effect === "edits" ||
    (effect === "moves" && call.output?.includes("CONFLICT"));
  const kind = isOnlyChecks ? "checks" : isEdit ? "edits" : effect;
  const testsPassed = checks?.runsAnyTests && outcome === "succeeded" &&
    endings.seen.runs.every(({ run }) => run.result !== "failed");
  context.session.change({ kind: "wrote", write: { ...write, kind, testsPassed: testsPassed || undefined } });

  const words = kind === "edits" && shell ? shell.line.split(/[\s;&|()<>"']+/, MAX_EDITED_PATHS) : [];
  const named = (write.paths ?? words.map((word) => resolve(shell?.folder ?? "", word))).filter(mayWeaken);
  if (named.length > 0 && context.projects.length > 0) {
    endings.forAgent.push(...(await import("./weakening.ts")).weakeningByEdits(context, named));
  }
}

/** Settles a guarded call. One whose start no hook saw may be guarded too. */
async function gatherGuarded(
  context: EventContext,
  call: EndedCall,
  started: RunningCall<PlannedRun> | undefined,
  endings: Endings,
): Promise<void> {
  const { reserved } = context.session.state;
  const isReserved = call.startedBetween
    ? Object.keys(reserved).length > 0
    : reserved[keyOfGuardedCall(context.event, call)];
  const folder = call.shell?.folder ?? started?.folder;
  if (!isReserved) {
    if (started || call.neverRan || !(call.shell ?? call.mcp)) return;
    const { mayBeGuarded, rulesInForce } = await import("../workflows/once/rules_in_force.ts");
    const { projects } = await rulesInForce(context.rulesReader, [folder, context.event.cwd]);
    if (!projects.some(({ rules }) => mayBeGuarded(call, rules))) return;
  }
  endings.seen.ends.push(...await (await import("./reservations.ts")).endsOfGuarded(context, call, folder));
}

async function gatherCall(context: EventContext, reported: EndedCall, endings: Endings): Promise<void> {
  const { event, session, lines } = context;
  const key = keyOfLine(reported);
  const started = session.state.running[key];
  // A host may say after a line only where it ended.
  const shell = reported.shell && { ...reported.shell, folder: reported.shell.folder ?? started?.folder };
  const call = { ...reported, shell };
  // An edit that failed changed nothing, but a command that failed may have.
  const mayWrite = !call.neverRan && !(call.kind === "edit" && call.outcome === "failed") &&
    (started?.background?.mayWrite ?? await lines.mayWrite(call));
  const digest = digested(call, context.wordKey.secret, mayWrite, started?.startedAt);
  endings.seen.calls.push(digest);

  const wasSeen = session.state.seenEndings.includes(nameFor(call.key));
  session.change({ kind: "ending_seen", key: nameFor(call.key) });
  if (wasSeen) return;

  const paths = mayWrite ? editedPaths(call, event.cwd) : undefined;
  const read = shell && !call.late ? await lines.read(shell) : undefined;
  await context.meet([shell?.folder, ...read?.readable ? read.foldersEntered : [], ...paths?.map(dirname) ?? []]);
  const earlierRuns = endings.seen.runs.length;
  const checks = await gatherRuns(context, call, started, endings);
  // A run's stream is named for its check and for the files that it ran on.
  digest.step.files = callDigest("files", endings.seen.runs.slice(earlierRuns).map(({ stream }) => stream).join());
  await gatherGuarded(context, reported, started, endings);

  if (mayWrite) {
    await gatherWrite(context, call, { call: key, from: started?.startedAt, to: Date.now(), paths }, checks, endings);
  }
  if (started && call.stillRunning && call.endWillShow) {
    const plans = checks && (await import("./checks.ts")).storable(checks.plans);
    const background = { id: call.backgroundId, mayWrite };
    session.change({ kind: "call_started", call: key, running: { ...started, plans, background } });
  } else if (started) session.change({ kind: "call_ended", call: key });
}

/** Our own tools are no part of the work. A call that was reserved is another server's, whatever that is called. */
function isWork({ event, session }: EventContext, call: EndedCall): boolean {
  return !isOurTool(call) || keyOfGuardedCall(event, call) in session.state.reserved;
}

/** Reads files and loads parsers, so that the transaction which follows only writes. */
export async function gatherEndings(context: EventContext, missed: EndedCall[] = []): Promise<Endings> {
  const seen: Seen = { session: context.hostSession, calls: [], runs: [], ends: [] };
  const endings: Endings = { seen, forAgent: [] };
  await context.meet([context.event.cwd]);
  for (const call of [...missed, ...context.event.ended]) {
    if (isWork(context, call)) await gatherCall(context, call, endings);
  }
  return endings;
}

/**
 * Saves the session, and records what was seen. A busy store is returned and not thrown, because nothing is lost by it,
 * and the caller may still have something to say.
 */
export async function commitRecording<Result>(
  context: EventContext,
  recording: Recording,
  finish: (tx: Transaction, recorded: Recorded) => Result | Promise<Result>,
): Promise<{ result?: Result; busy?: Refusal }> {
  await context.session.save(context.deadline);
  try {
    return { result: await context.withStore((deadline) => recording.commit(deadline, finish)) };
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "STORE_BUSY")) throw error;
    return { busy: new Refusal(error.code, `${error.message}. What it saw is kept for the next one`, error.details) };
  }
}

/** A host shows the person a hook's failure, but then drops its answer. So a busy store is thrown only if there is none. */
export function answerOrBusy(answer: Answer, busy: Refusal | undefined): Answer {
  if (busy && !Object.values(answer).some(Boolean)) throw busy;
  return answer;
}

/** Records what ended, and tells the agent when that changes its verdict, or was a check that does not count. */
export async function afterTool(context: EventContext): Promise<Answer> {
  if (!context.event.ended.some((call) => isWork(context, call))) return {};
  const endings = await gatherEndings(context);
  const message = asLines(...context.rulesNotices("call"));
  const { result, busy } = await commitRecording(
    context,
    new Recording(context.workspace, endings.seen),
    (_, recorded) => recorded,
  );
  const remind = result?.remind && enabledGroups(context.setup).includes("governance");
  const warning = result?.warn &&
    (await import("../workflows/verdicts/standing.ts")).verdictWarning(result.agent, context.setup);
  return answerOrBusy({ context: asLines(...endings.forAgent, warning, remind && REMINDER), message }, busy);
}
