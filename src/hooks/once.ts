// The hooks' part in once rules. A guarded call runs only if it was reserved, so any failure here denies it. Most calls
// that come here match no rule, so whatever needs the store or the project's files is loaded only after a match.
import type { Answer, HookEvent, HostCall } from "../hosts/event.ts";
import { asRefusal, Refusal } from "../platform/refusal.ts";
import { type GuardedCall, guardedIn, refuseUnguardable } from "../workflows/once/guarded_calls.ts";
import { mayBeGuarded, type RulesInForce, rulesInForce } from "../workflows/once/rules_in_force.ts";
import { SessionFile, sessionKey } from "../workflows/sessions/session_file.ts";
import type { EventContext, Lines } from "./context.ts";

/** The refusals that are a verdict on the call, and no failure of ours. */
const VERDICTS = ["OPERATION_UNGUARDABLE", "CHECKS_NOT_PASSED", "RULES_INVALID"];

/** A command for the person must not come last, because Codex adds words of its own to the last line. */
function denialFor(error: unknown): Answer {
  const { code, message, next_action } = asRefusal(error).body();
  return { denial: `${code}: ${message}\n${next_action}\nNothing in this call ran.` };
}

/** Throws what denies the call, whatever the record holds. */
async function guardableCallsIn(
  event: HookEvent,
  call: HostCall,
  rules: RulesInForce,
  lines: Lines,
): Promise<GuardedCall[]> {
  const calls = await guardedIn(rules.projects, call, call.shell && await lines.read(call.shell), event.cwd);
  const broken = rules.broken.find(({ root }) => calls.some(({ project }) => project.root === root));
  if (broken) {
    throw new Refusal("RULES_INVALID", `This call may run only once, and ${broken.fault.message}`, {
      next_action: "Have your person correct the file.",
    });
  }
  refuseUnguardable(calls);
  return calls;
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
    const refusal = await (await import("./reservations.ts")).reserve(context, call, calls);
    return refusal ? denialFor(refusal) : {};
  } catch (error) {
    if (error instanceof Refusal && VERDICTS.includes(error.code)) return denialFor(error);
    throw error;
  }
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
