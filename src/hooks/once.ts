// The hooks' part in once rules. A guarded call runs only if it was reserved, so any failure here denies it.
import { markKey } from "../config/record_marks.ts";
import { nameFor } from "../config/state_directory.ts";
import { endOfGuarded, type Reserved } from "../domain/once/repeats.ts";
import type { Answer, EndedCall, HookEvent, HostCall } from "../hosts/event.ts";
import { asRefusal, Refusal } from "../platform/refusal.ts";
import { sessionAgent } from "../workflows/agents/host_sessions.ts";
import { filesSeenBy } from "../workflows/once/files_seen.ts";
import {
  type GuardedCall,
  guardedCommands,
  guardedToolCalls,
  refuseUnguardable,
} from "../workflows/once/guarded_calls.ts";
import {
  type HostsCall,
  planGuarded,
  type Planned,
  prepareGuarded,
  reserveGuarded,
} from "../workflows/once/reserving.ts";
import { mayBeGuarded, type RulesInForce, rulesInForce } from "../workflows/once/rules_in_force.ts";
import type { EndToRecord } from "../workflows/sessions/guarded_ends.ts";
import { Recording, recordWaiting } from "../workflows/sessions/recording.ts";
import { SessionFile, sessionKey } from "../workflows/sessions/session_file.ts";
import { type EventContext, keyOfGuardedCall, type Lines } from "./context.ts";

/** The refusals that are a verdict on the call, and no failure of ours. */
const VERDICTS = ["OPERATION_UNGUARDABLE", "CHECKS_NOT_PASSED", "RULES_INVALID"];

/** A command for the person must not come last, because Codex adds words of its own to the last line. */
function denialFor(error: unknown): Answer {
  const { code, message, next_action } = asRefusal(error).body();
  return { denial: `${code}: ${message}\n${next_action}\nNothing in this call ran.` };
}

async function callsIn(
  { cwd }: HookEvent,
  call: HostCall,
  { projects }: RulesInForce,
  lines: Lines,
): Promise<GuardedCall[]> {
  const { shell, mcp, input } = call;
  if (shell) return guardedCommands(projects, shell, await lines.read(shell));
  return mcp ? guardedToolCalls(projects, mcp, input, cwd) : [];
}

/** Throws what denies the call, whatever the record holds. */
async function guardableCallsIn(
  event: HookEvent,
  call: HostCall,
  rules: RulesInForce,
  lines: Lines,
): Promise<GuardedCall[]> {
  const calls = await callsIn(event, call, rules, lines);
  const broken = rules.broken.find(({ root }) => calls.some(({ project }) => project.root === root));
  if (broken) {
    throw new Refusal("RULES_INVALID", `This call may run only once, and ${broken.fault.message}`, {
      next_action: "Have your person correct the file.",
    });
  }
  refuseUnguardable(calls);
  return calls;
}

function hostsCallOf(context: EventContext, call: HostCall): HostsCall {
  const [name, hasId] = [keyOfGuardedCall(context.event, call), call.id !== undefined];
  // With no ID, the name comes from the call's text.
  return { name: hasId ? name : context.keyed(name), hasId, key: context.wordKey, workspace: context.setup.root };
}

/** Equal for two calls that the host cannot tell apart when it reports one with no ID. */
function likenessOf({ session }: HookEvent, { tool, shell }: HostCall): string {
  return nameFor(session, tool, shell?.line ?? "");
}

function reservedOf({ call: { rule, project, start }, reservation }: Planned): Reserved {
  return {
    identity: reservation.identity,
    call: reservation.guard.call,
    rule: rule.name,
    root: rule.per === "files" ? project.root : undefined,
    command: start && {
      exitZeroProvesSuccess: start.exitZeroProvesSuccess,
      failureIsItsOwn: start.failureIsItsOwn,
      isLast: start.isLast,
      wrappers: start.wrappers,
      background: start.background || start.wrappers.includes("setsid"),
    },
  };
}

/** A host may show only at the next call that a person refused the last. */
async function recordEarlierEnds(context: EventContext): Promise<void> {
  const { event: { ended }, workspace, hostSession: session } = context;
  const ends = (await Array.fromAsync(ended.filter(({ neverRan }) => neverRan), (one) => endsOfGuarded(context, one)))
    .flat();
  if (ends.length > 0) new Recording(workspace, { session, calls: [], runs: [], ends });
  await context.withStore((wait) => recordWaiting(workspace, wait));
}

async function reserve(context: EventContext, call: HostCall, calls: GuardedCall[]): Promise<Refusal | undefined> {
  const { event, session, setup } = context;
  const hostsCall = hostsCallOf(context, call);
  const prepared = prepareGuarded(planGuarded(calls, hostsCall), await context.files());
  await recordEarlierEnds(context);
  const start = { likeness: likenessOf(event, call), at: Date.now() };
  const reserved = prepared.map((one) => ({ ...reservedOf(one), start }));
  session.change({ kind: "reserved", call: keyOfGuardedCall(event, call), reserved });
  // Saved first, so that no reservation is left without it.
  await session.save(context.deadline);
  const refusal = await context.transact("write", async (tx) => {
    const { agent } = await sessionAgent(tx, context.hostSession);
    return await reserveGuarded(tx, prepared, hostsCall, agent.id, setup);
  });
  markKey(setup.root, hostsCall.key.id);
  return refusal;
}

/**
 * Reserves the call if a rule speaks of it, or denies it. Undefined if none does. A failure that is no verdict on it is
 * thrown.
 */
export async function guardCall(
  context: EventContext,
  call: HostCall,
  rules: RulesInForce,
): Promise<Answer | undefined> {
  try {
    const calls = await guardableCallsIn(context.event, call, rules, context.lines);
    if (calls.length === 0) return undefined;
    const refusal = await reserve(context, call, calls);
    return refusal ? denialFor(refusal) : {};
  } catch (error) {
    if (error instanceof Refusal && VERDICTS.includes(error.code)) return denialFor(error);
    throw error;
  }
}

/** The key under which the session keeps this call's reservations. Of equal calls, a refusal is of the latest. */
function keyOfEnded({ event, session }: EventContext, call: EndedCall): string | undefined {
  if (!call.startedBetween) return keyOfGuardedCall(event, call);
  const { fromMs, toMs } = call.startedBetween;
  const fits = ({ start }: Reserved): boolean =>
    start?.likeness === likenessOf(event, call) && fromMs <= start.at && start.at <= toMs;
  return Object.entries(session.state.reserved).findLast(([, all]) => all.some(fits))?.[0];
}

/** What a call that certainly began did under the rules, in case no hook reserved that. */
async function plannedForEnded(context: EventContext, call: EndedCall, rules: RulesInForce): Promise<Planned[]> {
  const hasBegun = !call.neverRan && (call.exitCode !== undefined || call.outcome === "succeeded" || call.stillRunning);
  if (!hasBegun || !rules.projects.some((project) => mayBeGuarded(call, project.rules))) return [];
  try {
    return planGuarded(await callsIn(context.event, call, rules, context.lines), hostsCallOf(context, call));
  } catch (error) {
    if (error instanceof Refusal && error.code === "OPERATION_UNGUARDABLE") return [];
    throw error;
  }
}

/** How the call's reservations are settled by its end. It may read a project's files. */
export async function endsOfGuarded(context: EventContext, call: EndedCall, folder?: string): Promise<EndToRecord[]> {
  const [{ session, event }, key] = [context, keyOfEnded(context, call)];
  if (key === undefined) return [];
  const kept = session.state.reserved[key] ?? [];
  const rules = await rulesInForce(context.rulesReader, [folder, event.cwd, ...kept.map(({ root }) => root)]);
  const shell = call.shell && { ...call.shell, folder: call.shell.folder ?? folder };
  const planned = await plannedForEnded(context, { ...call, shell }, rules);
  const ends: EndToRecord[] = [];
  for (const reserved of kept.length > 0 ? kept : planned.map(reservedOf)) {
    const { identity, rule: name, root, start } = reserved;
    const project = rules.projects.find((one) => one.root === root);
    const rule = project?.rules.once.find((one) => one.name === name);
    const end = endOfGuarded(reserved, call);
    // An end that is found late may have been followed by the agent's next edit.
    const isEditedSince = call.late &&
      session.state.writes.some(({ kind, to }) => kind === "edits" && to > (start?.at ?? 0));
    const isTelling = project && rule && end.kind === "ended" && !call.neverRan && !isEditedSince;
    const files = isTelling ? filesSeenBy(rule, project, await context.files()) : "";
    const reservation = planned.map((one) => one.reservation).find((one) => one.identity === identity);
    ends.push({
      identity,
      call: reserved.call ?? key,
      end: typeof files === "string" ? end : { ...end, ...files },
      unreserved: reservation && { reservation, key: context.wordKey },
    });
  }
  if (!call.stillRunning) session.change({ kind: "settled", call: key });
  else if (kept.length === 0 && planned.length > 0) {
    session.change({ kind: "reserved", call: key, reserved: planned.map(reservedOf) });
  }
  return ends;
}

/** What the workspace remembers comes first, if that much of it can be read. Otherwise the files alone must do. */
async function rulesWithoutStore(
  event: HookEvent,
  host: string,
  workspace: string | undefined,
  folders: (string | undefined)[],
): Promise<RulesInForce> {
  const rulesIn = async (root: string | undefined): Promise<RulesInForce> => {
    const session = root ? await SessionFile.open(root, sessionKey(host, event.session)) : undefined;
    return await rulesInForce({ workspace: root, pinned: session?.state.projects ?? {}, startedAt: 0 }, folders);
  };
  return await rulesIn(workspace).catch(() => rulesIn(undefined));
}

/** The hook has failed, and a host takes that as leave to go on. Undefined if no known rule speaks of the call. */
export async function denyUnrecordable(
  event: HookEvent,
  where: { host: string; workspace: string | undefined; folders: (string | undefined)[] },
  lines: Lines,
  failure: unknown,
): Promise<Answer | undefined> {
  const call = event.call as HostCall;
  const rules = await rulesWithoutStore(event, where.host, where.workspace, where.folders);
  if (!rules.projects.some((project) => mayBeGuarded(call, project.rules))) return undefined;
  try {
    const [guarded] = await guardableCallsIn(event, call, rules, lines);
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
