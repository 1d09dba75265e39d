// The before-hook's part in once rules. A guarded call runs only if it was reserved, so any failure here denies it.
import { asRefusal, Refusal } from "../platform/refusal.ts";
import type { GuardedCall } from "../workflows/operations/guarded_calls.ts";
import type { LocalFiles } from "../workflows/projects/local_files.ts";
import type { SessionProjects } from "../workflows/projects/session_projects.ts";
import { type HookContext, sessionOf } from "./context.ts";
import type { Answer, HookEvent, HostCall } from "../hosts/event.ts";
import { callKeyOf, type Pending, pendingName } from "./once_pending.ts";
import { mayBeGuarded } from "./relevance.ts";

/** A command for the person must not come last, because Codex adds words of its own to the last line. */
export function denialFor(error: unknown): Answer {
  const { code, message, next_action } = asRefusal(error).body();
  return { denial: `${code}: ${message}\n${next_action}\nNothing in this call ran.` };
}

/** A project whose file is broken is held to the rules that it last had. Throws what denies the call. */
export async function guardedCallsOf({ call, cwd }: HookEvent, around: SessionProjects): Promise<GuardedCall[]> {
  const projects = [...around.projects, ...around.broken.flatMap(({ lastKnown }) => lastKnown ?? [])];
  if (!call || !projects.some((project) => mayBeGuarded(call, project.rules))) return [];
  if (call.hasUnreadLine) {
    throw new Refusal("OPERATION_UNGUARDABLE", "This line is too long to tell whether a once rule speaks of it", {
      next_action: "Put its data in a file, and run a short line.",
    });
  }
  const { guardedCommands, guardedToolCalls } = await import("../workflows/operations/guarded_calls.ts");
  const { shell, mcp, input } = call;
  const calls = shell ? guardedCommands(projects, shell) : mcp ? guardedToolCalls(projects, mcp, input, cwd) : [];
  const broken = around.broken.find(({ root }) => calls.some(({ project }) => project.root === root));
  if (!broken) return calls;
  throw new Refusal("RULES_INVALID", `This call may run only once, and ${broken.fault.message}`, {
    next_action: "Have your person correct the file.",
  });
}

async function reserve(
  event: HookEvent,
  context: HookContext,
  session: LocalFiles,
  calls: GuardedCall[],
): Promise<void> {
  const [{ prepareGuarded, reserveGuarded }, { sessionAgent }] = await Promise.all([
    import("../workflows/operations/guarding.ts"),
    import("../workflows/agents/host_sessions.ts"),
  ]);
  const key = callKeyOf(event, event.call as HostCall);
  const prepared = prepareGuarded(session, calls, key);
  const pending: Pending[] = calls.map(({ identity, rule, project, command }) => ({
    identity,
    rule: rule.name,
    root: rule.per === "files" ? project.root : undefined,
    command: command && {
      exitZeroProvesSuccess: command.exitZeroProvesSuccess,
      failureIsItsOwn: command.failureIsItsOwn,
      wrappers: command.wrappers,
      background: command.background || command.wrappers.includes("setsid"),
    },
  }));
  // Written first, so that no reservation is left without it.
  session.write(pendingName(key), pending);
  await context.store.write(async (tx) => {
    const { agent } = await sessionAgent(tx, sessionOf(event, context));
    await reserveGuarded(tx, prepared, agent.id, context.setup);
  });
}

const VERDICTS = [
  "OPERATION_ALREADY_RAN",
  "OPERATION_UNGUARDABLE",
  "RECONCILIATION_REQUIRED_NO_REINVOKE",
  "CHECKS_NOT_PASSED",
  "RULES_INVALID",
];

/** Undefined if the call may go on. A failure that is no verdict on the call is thrown, for `denyIfGuarded`. */
export async function guardCall(
  event: HookEvent,
  context: HookContext,
  session: LocalFiles,
  around: SessionProjects,
): Promise<Answer | undefined> {
  try {
    const calls = await guardedCallsOf(event, around);
    if (calls.length > 0) await reserve(event, context, session, calls);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal && VERDICTS.includes(error.code)) return denialFor(error);
    throw error;
  }
}
