// Reserves a guarded call in the record before it runs, and settles that when it has ended.
import { markKey } from "../config/record_marks.ts";
import { nameFor } from "../config/state_directory.ts";
import { endOfGuarded, type Reserved } from "../domain/once/repeats.ts";
import type { EndedCall, HookEvent, HostCall } from "../hosts/event.ts";
import { Refusal } from "../platform/refusal.ts";
import { sessionAgent } from "../workflows/agents/host_sessions.ts";
import { filesSeenBy } from "../workflows/once/files_seen.ts";
import { type GuardedCall, guardedIn } from "../workflows/once/guarded_calls.ts";
import {
  type HostsCall,
  planGuarded,
  type Planned,
  prepareGuarded,
  reserveGuarded,
} from "../workflows/once/reserving.ts";
import { mayBeGuarded, type RulesInForce, rulesInForce } from "../workflows/once/rules_in_force.ts";
import { noteLatestOperation, olderRecordCheck } from "../workflows/operations/latest_operation.ts";
import type { EndToRecord } from "../workflows/sessions/guarded_ends.ts";
import { Recording, recordWaiting } from "../workflows/sessions/recording.ts";
import { type EventContext, keyOfGuardedCall } from "./context.ts";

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

/** Returns the refusal, if an earlier attempt or a check stands in the way. */
export async function reserve(
  context: EventContext,
  call: HostCall,
  calls: GuardedCall[],
): Promise<Refusal | undefined> {
  const { event, session, setup } = context;
  const hostsCall = hostsCallOf(context, call);
  const prepared = prepareGuarded(planGuarded(calls, hostsCall), await context.files());
  await context.transact("read", olderRecordCheck(setup));
  await recordEarlierEnds(context);
  const start = { likeness: likenessOf(event, call), at: Date.now() };
  const reserved = prepared.map((one) => ({ ...reservedOf(one), start }));
  session.change({ kind: "reserved", call: keyOfGuardedCall(event, call), reserved });
  // Saved first, so that no reservation is left without it.
  await session.save(context.deadline);
  const attempts = await context.transact("write", async (tx) => {
    const { agent } = await sessionAgent(tx, context.hostSession);
    return await reserveGuarded(tx, prepared, hostsCall, agent.id, setup);
  });
  markKey(setup.root, hostsCall.key.id);
  if (attempts instanceof Refusal) return attempts;
  for (const { id } of attempts) noteLatestOperation(setup, id);
  return undefined;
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
    const read = call.shell && await context.lines.read(call.shell);
    return planGuarded(await guardedIn(rules.projects, call, read, context.event.cwd), hostsCallOf(context, call));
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
