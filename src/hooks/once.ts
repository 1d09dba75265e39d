// The hooks' part in once rules. A guarded call runs only if it was reserved, so any failure here denies it.
import type { Project } from "../config/rules.ts";
import { endOfGuarded, type Reserved } from "../domain/once/repeats.ts";
import type { Answer, EndedCall, HookEvent, HostCall } from "../hosts/event.ts";
import { asRefusal, Refusal } from "../platform/refusal.ts";
import { nameFor } from "../config/state_directory.ts";
import { sessionAgent } from "../workflows/agents/host_sessions.ts";
import { type GuardedCall, guardedCommands, guardedToolCalls } from "../workflows/once/guarded_calls.ts";
import { prepareGuarded, reserveGuarded } from "../workflows/once/reserving.ts";
import { type BrokenProject, findProject, isBroken } from "../workflows/projects/project.ts";
import { type EndToRecord, recordWaiting } from "../workflows/sessions/recording.ts";
import { SessionFile, sessionKey } from "../workflows/sessions/session_file.ts";
import { type EventContext, keyOfGuardedCall, type Lines } from "./context.ts";

/** The refusals that are a verdict on the call, and no failure of ours. */
const VERDICTS = [
  "OPERATION_ALREADY_RAN",
  "OPERATION_UNGUARDABLE",
  "RECONCILIATION_REQUIRED_NO_REINVOKE",
  "CHECKS_NOT_PASSED",
  "RULES_INVALID",
];

/** A project whose file is broken is among both, with the rules that it last had. */
interface KnownRules {
  projects: Project[];
  broken: BrokenProject[];
}

function knownRules(projects: Project[], broken: BrokenProject[]): KnownRules {
  return { projects: [...projects, ...broken.flatMap(({ lastKnown }) => lastKnown ?? [])], broken };
}

/** A command for the person must not come last, because Codex adds words of its own to the last line. */
function denialFor(error: unknown): Answer {
  const { code, message, next_action } = asRefusal(error).body();
  return { denial: `${code}: ${message}\n${next_action}\nNothing in this call ran.` };
}

/** Throws what denies the call. */
async function guardedCallsOf(
  { cwd }: HookEvent,
  call: HostCall,
  known: KnownRules,
  lines: Lines,
): Promise<GuardedCall[]> {
  const { shell, mcp, input } = call;
  const calls = shell
    ? guardedCommands(known.projects, shell, await lines.read(shell))
    : mcp
    ? guardedToolCalls(known.projects, mcp, input, cwd)
    : [];
  const broken = known.broken.find(({ root }) => calls.some(({ project }) => project.root === root));
  if (!broken) return calls;
  throw new Refusal("RULES_INVALID", `This call may run only once, and ${broken.fault.message}`, {
    next_action: "Have your person correct the file.",
  });
}

/** Equal for two calls that the host cannot tell apart when it reports one with no ID. */
function likenessOf({ session }: HookEvent, { tool, shell }: HostCall): string {
  return nameFor(session, tool, shell?.line ?? "");
}

/** The key under which the session keeps this call's reservations. Of equal calls, a refusal is of the latest. */
function keyOfEnded({ event, session }: EventContext, call: EndedCall): string | undefined {
  if (!call.startedBetween) return keyOfGuardedCall(event, call);
  const { fromMs, toMs } = call.startedBetween;
  const fits = ({ start }: Reserved): boolean =>
    start?.likeness === likenessOf(event, call) && fromMs <= start.at && start.at <= toMs;
  return Object.entries(session.state.reserved).findLast(([, all]) => all.some(fits))?.[0];
}

function reservedOf({ identity, rule, project, command }: GuardedCall, start: Reserved["start"]): Reserved {
  return {
    start,
    identity,
    rule: rule.name,
    root: rule.per === "files" ? project.root : undefined,
    command: command && {
      exitZeroProvesSuccess: command.exitZeroProvesSuccess,
      failureIsItsOwn: command.failureIsItsOwn,
      wrappers: command.wrappers,
      background: command.background || command.wrappers.includes("setsid"),
    },
  };
}

/** Reserves the call if a rule speaks of it, or denies it. A failure that is no verdict on it is thrown. */
export async function guardCall(context: EventContext, call: HostCall): Promise<Answer> {
  const { event, session, workspace, lines, deadline } = context;
  const key = keyOfGuardedCall(event, call);
  try {
    const calls = await guardedCallsOf(event, call, knownRules(context.projects, context.broken), lines);
    const prepared = prepareGuarded(await context.files(), calls, key);
    const start = { likeness: likenessOf(event, call), at: Date.now() };
    const reserved = calls.map((one) => reservedOf(one, start));
    if (calls.length > 0) session.change({ kind: "reserved", call: key, reserved });
    // Saved first, so that no reservation is left without it, and nothing can fail between that and the answer.
    await session.save(deadline);
    if (calls.length === 0) return {};
    await context.withStore((wait) => recordWaiting(workspace, wait));
    await context.transact("write", async (tx) => {
      const { agent } = await sessionAgent(tx, context.hostSession);
      await reserveGuarded(tx, prepared, agent.id, context.setup);
    });
    return {};
  } catch (error) {
    if (error instanceof Refusal && VERDICTS.includes(error.code)) return denialFor(error);
    throw error;
  }
}

/** How the call's reservations are settled by its end. It may read a project's files. */
export async function endsOfGuarded(context: EventContext, call: EndedCall): Promise<EndToRecord[]> {
  const [{ session }, key] = [context, keyOfEnded(context, call)];
  if (key === undefined) return [];
  const ends: EndToRecord[] = [];
  for (const reserved of session.state.reserved[key] ?? []) {
    const end: EndToRecord["end"] = endOfGuarded(reserved, call);
    const project = reserved.root && session.state.projects[reserved.root]?.project;
    // An end that is found late may have been followed by the agent's next edit.
    if (project && end.kind === "ended" && !call.neverRan && !call.late) {
      const patterns = project.rules.once.find(({ name }) => name === reserved.rule)?.files;
      end.files = (await context.files()).of(project).tree?.digest(patterns).digest;
    }
    ends.push({ identity: reserved.identity, rule: reserved.rule, call: key, end });
  }
  if (!call.stillRunning) session.change({ kind: "settled", call: key });
  return ends;
}

/** What the workspace remembers comes first, if that much of it can be read. Otherwise the files alone must do. */
export async function rulesWithoutStore(
  event: HookEvent,
  host: string,
  workspace: string | undefined,
  folders: (string | undefined)[],
): Promise<KnownRules> {
  const rulesIn = async (root: string | undefined): Promise<KnownRules> => {
    const pinned = root ? (await SessionFile.open(root, sessionKey(host, event.session))).state.projects : {};
    const found = await Array.fromAsync(folders, (folder) => findProject(root, folder, pinned));
    const all = [...Object.values(pinned).map(({ project }) => project), ...found.flatMap((one) => one ?? [])];
    const distinct = [...new Map(all.map((one) => [one.root, one])).values()];
    return knownRules(distinct.flatMap((one) => isBroken(one) ? [] : one), distinct.filter(isBroken));
  };
  return await rulesIn(workspace).catch(() => rulesIn(undefined));
}

/** Undefined if no rule speaks of the call. */
export async function denyUnrecordable(
  event: HookEvent,
  call: HostCall,
  known: KnownRules,
  lines: Lines,
  failure: unknown,
): Promise<Answer | undefined> {
  try {
    const [guarded] = await guardedCallsOf(event, call, known, lines);
    if (!guarded) return undefined;
    const { code, message, next_action } = asRefusal(failure).body();
    const why = `The rule "${guarded.rule.name}" allows one run, and the record cannot show whether there has been one`;
    return denialFor(
      new Refusal(code, `${why}: ${message}`, { next_action: `Do not run it another way. ${next_action}` }),
    );
  } catch (error) {
    return denialFor(error);
  }
}
