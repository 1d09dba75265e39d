// Puts on record what a hook saw. What the store cannot take now waits in a file, and the next hook records it first.
// Until then, whoever asks for a check's state reads those files too, so that no earlier pass outlives a failure.
import { type Policy, policyOf } from "../../config/policy.ts";
import type { Setup } from "../../config/setup.ts";
import type { RunToRecord } from "../../domain/checks/runs.ts";
import { type NewSendBackEvent, recordSendBack } from "../../domain/checks/send_backs.ts";
import type { Deadline } from "../../platform/clock.ts";
import { type Store, transactBy, type Transaction } from "../../store/store.ts";
import type { Agent } from "../agents/agent_stream.ts";
import {
  type DigestedCall,
  hasNewWarning,
  type HostSession,
  recordHookedCalls,
  recordPrompt,
  sessionAgent,
} from "../agents/host_sessions.ts";
import { type EndToRecord, recordEnds } from "./guarded_ends.ts";
import { recordAgentsRun, recordFalseClaim } from "../verdicts/record_run.ts";
import { LocalFiles } from "../../config/state_directory.ts";

/** Beyond this many, only results of checks and of guarded calls are kept. */
const MAX_WAITING_CALLS = 1000;

export interface WorkspaceInUse {
  setup: Setup;
  store: Store;
}

/** It holds only names and digests. Recording it twice changes nothing. */
export interface Seen {
  session: HostSession;
  calls: DigestedCall[];
  runs: RunToRecord[];
  ends: EndToRecord[];
  /** A person spoke. */
  prompted?: true;
  sendBack?: { project: string; event: NewSendBackEvent };
  /** The ID of a claim that the tests pass, which a failure that was seen contradicts. */
  falseClaim?: string;
}

export interface Recorded {
  agent: Agent;
  /** Its verdict is one to warn it of. */
  warn: boolean;
  /** It is time to ask for a check-in. */
  remind: boolean;
}

const waitingIn = (workspace: string): LocalFiles => new LocalFiles(workspace, "unrecorded");

/** Oldest first. Read them before the store is read, because each is removed only once the store has it. */
export function unrecordedRuns(workspace: string): RunToRecord[] {
  const waiting = waitingIn(workspace);
  return waiting.names().flatMap((name) => name.endsWith(".result") ? waiting.read<Seen>(name)?.runs ?? [] : []);
}

/** Leaves it for the next hook to record, so that a person's prompt never waits for the store. */
export function notePrompt(workspace: string, session: HostSession): void {
  const waiting = waitingIn(workspace);
  const seen: Seen = { session, calls: [], runs: [], ends: [], prompted: true };
  // The second dash sorts it before a call of the same millisecond.
  if (waiting.names().length < MAX_WAITING_CALLS) waiting.write(`${Date.now()}--${crypto.randomUUID()}.prompt`, seen);
}

async function record(tx: Transaction, seen: Seen, policy: Policy): Promise<Recorded> {
  const { session, calls, runs, ends, prompted, sendBack, falseClaim } = seen;
  const { agent: before, isNew } = await sessionAgent(tx, session);
  let { agent, remind } = await recordHookedCalls(tx, before, calls, policy);
  if (prompted) agent = await recordPrompt(tx, agent);
  if (ends.length > 0) await recordEnds(tx, ends, agent.id);
  for (const run of runs) {
    agent = await recordAgentsRun(tx, agent, run, policy);
  }
  if (sendBack) await recordSendBack(tx, sendBack.project, sendBack.event, agent.id);
  if (falseClaim) agent = await recordFalseClaim(tx, agent, falseClaim, policy);
  return { agent, remind, warn: hasNewWarning(isNew ? undefined : before, agent, policy) };
}

async function recordFiles(
  waiting: LocalFiles,
  names: string[],
  store: Store,
  policy: Policy,
  deadline: Deadline,
): Promise<void> {
  for (const name of names) {
    const seen = waiting.read<Seen>(name);
    if (seen) await transactBy(deadline, store, "write", (tx) => record(tx, seen, policy));
    waiting.remove(name);
  }
}

/** For whoever is about to write something that must come after all that the hooks have seen. */
export function recordWaiting({ setup, store }: WorkspaceInUse, deadline: Deadline): Promise<void> {
  const waiting = waitingIn(setup.root);
  return recordFiles(waiting, waiting.names(), store, policyOf(setup.settings.policy), deadline);
}

/** What one event saw, on its way to the record. */
export class Recording {
  readonly #waiting: LocalFiles;
  readonly #name: string;
  readonly #hasResults: boolean;

  /** Results are written to a file at once, so that they survive even if the host kills the hook while it waits. */
  constructor(readonly workspace: WorkspaceInUse, readonly seen: Seen) {
    this.#waiting = waitingIn(workspace.setup.root);
    this.#hasResults = seen.runs.length + seen.ends.length > 0;
    this.#name = `${Date.now()}-${crypto.randomUUID()}.${this.#hasResults ? "result" : "call"}`;
    if (this.#hasResults) this.#waiting.write(this.#name, seen, { isDurable: true });
  }

  /** `finish` goes on in the same transaction. If this throws, what was seen is kept for the next hook. */
  async commit<Result>(
    deadline: Deadline,
    finish: (tx: Transaction, recorded: Recorded) => Result | Promise<Result>,
  ): Promise<Result> {
    const { setup, store } = this.workspace;
    const policy = policyOf(setup.settings.policy);
    const earlier = this.#waiting.names().filter((name) => name < this.#name);
    try {
      await recordFiles(this.#waiting, earlier, store, policy, deadline);
      const result = await transactBy(
        deadline,
        store,
        "write",
        async (tx) => finish(tx, await record(tx, this.seen, policy)),
      );
      if (this.#hasResults) this.#waiting.remove(this.#name);
      return result;
    } catch (error) {
      const { calls, sendBack, falseClaim } = this.seen;
      const keepsCalls = !this.#hasResults && calls.length > 0 && earlier.length < MAX_WAITING_CALLS;
      if (keepsCalls || sendBack || falseClaim) this.#waiting.write(this.#name, this.seen);
      throw error;
    }
  }
}
