// A call is about to run. Most need nothing from us, and those open no store and load no parser: each step below first
// asks whether the call's text can concern it at all.
import { dirname, isAbsolute, resolve } from "node:path";
import { formsOf } from "../adapters/shell/launchers.ts";
import type { Project } from "../config/rules.ts";
import { nameFor } from "../config/state_directory.ts";
import type { RunningCall } from "../domain/sessions/session.ts";
import type { PlannedRun } from "../domain/checks/lines.ts";
import type { Answer, HookEvent, HostCall, ShellLine } from "../hosts/event.ts";
import { SERVER_NAME } from "../platform/program.ts";
import { hasProof, takesProof } from "../tools/proofs.ts";
import { mayBeGuarded, rulesInForce } from "../workflows/once/rules_in_force.ts";
import { type Pinned, placeOfProject } from "../workflows/projects/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { asLines, type EventContext, keyOfLine, type Lines } from "./context.ts";
import { operandsIn, ourInvocationsIn } from "./person_commands.ts";

const MAX_FOLDERS = 20;

/** A guarded call is answered this much sooner than another, since a host that stops waiting lets it run. */
const GUARD_MARGIN_MS = 2600;

/** A proof is a secret, so it goes only to a server of exactly our name. One that the model gave wins. */
function needsProof({ mcp, input }: HostCall): boolean {
  return mcp?.server === SERVER_NAME && takesProof(mcp.tool) && !hasProof(input);
}

/** The folder of a word that is a path. */
function folderNamedBy(word: string, from: string | undefined): string | undefined {
  const path = word.replaceAll("\\", "/");
  return path.includes("/") && (from || isAbsolute(path)) ? dirname(resolve(from ?? "", path)) : undefined;
}

/** Without a parser, any word with a slash may be a path: to a file, or to a folder. */
function foldersNamedIn({ line, folder }: ShellLine): string[] {
  const quoted = line.match(/"[^"\n]{1,1000}"|'[^'\n]{1,1000}'/g) ?? [];
  const words = [...line.split(/[\s;&|()<>`=]+/), ...quoted].map((word) => word.replace(/["']/g, ""));
  const paths = [...new Set(words.filter((word) => /[\\/]/.test(word)))].slice(0, MAX_FOLDERS);
  return paths.flatMap((path) => [folderNamedBy(path, folder) ?? [], folderNamedBy(`${path}/x`, folder) ?? []].flat());
}

/** The folders whose projects have a say in a call: where it starts, what it enters or may write in, and its scripts'. */
async function foldersOf(
  call: HostCall,
  cwd: string | undefined,
  lines: Lines,
  pinned: Pinned,
): Promise<(string | undefined)[]> {
  const { shell } = call;
  if (!shell) return [cwd];
  const named = foldersNamedIn(shell).filter((folder) => {
    const place = placeOfProject(folder, pinned);
    return place && (pinned[place.root]?.project.rules.inferred ?? true);
  });
  const mayMove = /\b(cd|chdir|sl|pushd|(set|push)-location)\b/i.test(shell.line);
  const mayHidePath = /[\\/]/.test(shell.line) &&
    (/\$|\\\s/.test(shell.line) || shell.line.split(/[\\/]/).length > MAX_FOLDERS);
  if (named.length === 0 && !mayMove && !mayHidePath) return [shell.folder ?? cwd];

  const read = await lines.read(shell);
  const started = (await import("../adapters/shell/started.ts")).startedBy(shell.line, shell.dialect, read);
  const ofPrograms = (typeof started === "string" ? [] : started).flatMap(({ words, folder }) =>
    formsOf(words).flatMap(([program = ""]) => folderNamedBy(program, folder ?? shell.folder) ?? [])
  );
  const reached = [
    ...read.readable ? read.foldersEntered : [],
    ...ofPrograms,
    ...await lines.mayWrite(call) ? named : [],
  ];
  return [shell.folder ?? cwd, ...new Set(reached)];
}

/** Notes when and where a line starts, and the files that any check in it starts on. */
async function noteStart(context: EventContext, call: HostCall, shell: ShellLine, entered: Project[]): Promise<void> {
  const { session } = context;
  const key = keyOfLine(call);
  // Hooks that are installed twice report one start twice.
  if (call.id !== undefined && session.state.running[key]) return;
  await context.noteFiles(entered);
  const running: RunningCall<PlannedRun> = { startedAt: Date.now(), folder: shell.folder };
  const ofChecks = context.mayRunCheck(shell).length > 0 &&
    await (await import("./checks.ts")).startOfChecks(context, shell);
  session.change({ kind: "call_started", call: key, running: { ...running, ...ofChecks } });
}

/** Leaves word for each `mission add` in the line that an agent runs it. */
async function noteAdds(context: EventContext, call: HostCall, shell: ShellLine): Promise<void> {
  const adds = (await ourInvocationsIn(shell, context.lines, ["mission add"]))
    .filter((args) => operandsIn(args).slice(0, 2).join(" ") === "mission add");
  if (adds.length === 0) return;
  const { digestOfWord, leaveShellAdd } = await import("../workflows/tasks/shell_adds.ts");
  // This makes the session's file worth keeping even outside any project. The command asks it whether the line still runs.
  context.isFirstTime("mission add");
  leaveShellAdd(context.setup.root, {
    hostSession: context.hostSession,
    cwd: shell.folder ?? context.event.cwd,
    session: context.session.key,
    call: keyOfLine(call),
    words: adds.flat().map(digestOfWord),
    hasUnknownTitle: adds.some((args) => /^$|^~|[$`{*%]/.test(operandsIn(args)[2] ?? "")),
  });
}

async function answerCall(context: EventContext): Promise<Answer> {
  const { event, options, lines, session } = context;
  const call = event.call as HostCall;
  if (needsProof(call)) return await (await import("./agent.ts")).addProof(context);
  const folders = call.shell || call.mcp ? await foldersOf(call, event.cwd, lines, session.state.projects) : [];
  const once = await rulesInForce(context.rulesReader, folders);
  const mayBeOnce = once.projects.some(({ rules }) => mayBeGuarded(call, rules));
  if (mayBeOnce) context.deadline = context.deadline.within(context.deadline.remainingMs - GUARD_MARGIN_MS);
  if (options.enforce && (call.kind === "shell" || call.kind === "edit")) {
    const denial = await (await import("./agent.ts")).denyIfPaused(context, call);
    if (denial) return denial;
  }
  if (folders.length === 0) return {};

  const guarded = mayBeOnce ? await (await import("./once.ts")).guardCall(context, call, once) : undefined;
  if (guarded?.denial) return guarded;
  try {
    const entered = await context.meet(folders.slice(0, 1 + MAX_FOLDERS));
    if (call.shell) await noteStart(context, call, call.shell, entered);
    if (call.shell) await noteAdds(context, call, call.shell);
    await session.save(context.deadline);
  } catch (error) {
    // A failure would deny a call that is reserved by now, and leave its whole rule held up.
    if (!guarded) throw error;
  }
  return {};
}

/** A command may have ended in the background with no event, and this call may depend on its result. */
export async function beforeTool(context: EventContext): Promise<Answer> {
  const { event, session, workspace } = context;
  const hasNews = event.ended.some(({ neverRan, key }) =>
    !neverRan && !session.state.seenEndings.includes(nameFor(key))
  );
  if (!hasNews) return await answerCall(context);
  const { commitRecording, gatherEndings } = await import("./after_tool.ts");
  const { Recording } = await import("../workflows/sessions/recording.ts");
  const { seen, forAgent } = await gatherEndings(context);
  await commitRecording(context, new Recording(workspace, seen), () => {});
  return { context: asLines(...forAgent), ...await answerCall(context) };
}

/** The hook has failed. A call that may run only once must not go on. Undefined if no known rule speaks of the call. */
export async function answerDespiteFailure(
  event: HookEvent,
  host: string,
  workspace: Workspace | undefined,
  lines: Lines,
  failure: unknown,
): Promise<Answer | undefined> {
  if (!event.call) return undefined;
  const where = { host, workspace: workspace?.setup.root, folders: await foldersOf(event.call, event.cwd, lines, {}) };
  return await (await import("./once.ts")).denyUnrecordable(event, where, lines, failure);
}
