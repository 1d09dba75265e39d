// The one way in for a host's hook event. Each event is read (in the host's folder), its facts are gathered, pure rules
// decide, one transaction records, and the host's folder writes the answer. Nothing here belongs to a process, so a
// server can call it as well as the `hook` command.
import { loadSetup, type Location, type Setup } from "../config/setup.ts";
import { checkState, noteHostActivity, prepareState, requireFolder } from "../config/state_directory.ts";
import type { Answer, HookEvent, HookMoment } from "../hosts/event.ts";
import { borrowsHooks, hasHooks, HOOK_HOSTS, type HookHost, type Sender, senderOf } from "../hosts/hosts.ts";
import type { Deadline } from "../platform/clock.ts";
import type { JsonObject } from "../platform/json.ts";
import { Refusal } from "../platform/refusal.ts";
import { lazyStore } from "../store/store.ts";
import type { Profile } from "../tools/profiles.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { answerDespiteFailure, beforeTool } from "./before_tool.ts";
import { EventContext, Lines } from "./context.ts";
import { denyPersonCommand } from "./person_commands.ts";

export interface HookOptions {
  host: HookHost;
  /** A paused agent is denied whatever does more than read. */
  enforce: boolean;
  profile: Profile;
  /** It may throw: some calls are denied even where there is no workspace. Its store opens at the first use. */
  workspace(): Promise<Workspace>;
}

/** Many events need no store, and its code is slow to load. */
export async function lazyWorkspace(location: Location): Promise<Workspace> {
  const setup = await loadSetup(location, { skipRegistrationSchema: true });
  const store = lazyStore(async () => (await import("../workspace/workspace.ts")).openWorkspace(setup).store);
  return { setup, store };
}

type Handler = (context: EventContext) => Promise<Answer>;

/** Lazy, because a process handles only one event. */
const HANDLERS: Record<HookMoment, () => Promise<Handler>> = {
  start: async () => (await import("./session_start.ts")).sessionStart,
  prompt: async () => (await import("./prompt.ts")).prompt,
  before_tool: () => Promise.resolve(beforeTool),
  after_tool: async () => (await import("./after_tool.ts")).afterTool,
  stop: async () => (await import("./stop.ts")).stop,
  end: async () => (await import("./session_end.ts")).sessionEnd,
};

/** A registered workspace got its state folder when it was registered. Making it again would hide that it has gone. */
function prepareFolder({ root, registration }: Setup): void {
  requireFolder(root);
  if (registration) checkState(root, registration.workspace_id);
  else prepareState(root, undefined);
}

/** Most answers say nothing to the model, and those do not wait for the tool list to load. */
async function forCompactProfile(answer: Answer, setup: Setup): Promise<Answer> {
  if (!answer.context && !answer.denial) return answer;
  const { withWayToUnlistedTools } = await import("../toolsets/unlisted_tools.ts");
  const completed = (text: string | undefined): string | undefined => text && withWayToUnlistedTools(text, setup);
  return { ...answer, context: completed(answer.context), denial: completed(answer.denial) };
}

/** Hosts hide or abridge a hook's failure, and a store that is too new lasts until a person acts. */
function sayIfOutdated(error: unknown): Answer {
  if (!(error instanceof Refusal && error.code === "STORE_TOO_NEW")) throw error;
  return {
    message: `Packr is not recording or enforcing anything here, because this hook is older than its store. ` +
      `${error.message}. Upgrade packr-agent-mcp where the hook runs.`,
  };
}

/** An event as it reached the hook of `hookOf`, which need not be the host that sent it. */
interface Delivery {
  input: unknown;
  hookOf: HookHost;
}

/** The hook that took the event first may be one that does not enforce. */
async function answerAgain(context: EventContext): Promise<Answer> {
  const { event: { call }, options } = context;
  if (!options.enforce || (call?.kind !== "shell" && call?.kind !== "edit")) return {};
  return await (await import("./agent.ts")).denyIfPaused(context, call) ?? {};
}

async function handlerFor(context: EventContext, host: HookHost, { input, hookOf }: Delivery): Promise<Handler> {
  const { event: { moment }, session, setup } = context;
  if (session.state.isOfUnreadHost) return () => Promise.resolve({});
  const isRepeat = borrowsHooks(host) &&
    (await import("./guests.ts")).isTakenByOtherHook(setup.root, hookOf, input, moment);
  return isRepeat ? answerAgain : await HANDLERS[moment]();
}

async function decide(event: HookEvent, delivery: Delivery, options: HookOptions, deadline: Deadline): Promise<Answer> {
  const lines = new Lines();
  // It comes before the workspace is opened, so that it holds where that is broken.
  const denial = event.call && await denyPersonCommand(event.call, lines);
  if (denial) return denial;
  let workspace: Workspace | undefined;
  try {
    workspace = await options.workspace();
    const { setup } = workspace;
    prepareFolder(setup);
    noteHostActivity(setup.root, options.host, "hook");
    const context = await EventContext.open(event, options, workspace, deadline, lines);
    const answer = await (await handlerFor(context, options.host, delivery))(context);
    return options.profile === "compact" ? await forCompactProfile(answer, setup) : answer;
  } catch (error) {
    return await answerDespiteFailure(event, options.host, workspace, lines, error) ?? sayIfOutdated(error);
  }
}

/** Only `doctor` learns of it. Nothing that fails here may reach the host, whose ways with a failure we do not know. */
async function passOver(sender: Sender, input: unknown, options: HookOptions, deadline: Deadline): Promise<JsonObject> {
  try {
    const { setup } = await options.workspace();
    prepareFolder(setup);
    await (await import("./guests.ts")).noteUnreadHost(setup.root, sender, options.host, input, deadline);
  } catch {
    // `doctor` finds a broken workspace by itself.
  }
  return {};
}

/**
 * Takes an event as the host sent it, and gives the answer in the host's form. Nothing is committed after the deadline.
 * It throws if it fails and the host may go on; a call that must not run unguarded is denied instead.
 */
export async function answerEvent(input: unknown, options: HookOptions, deadline: Deadline): Promise<JsonObject> {
  const sender = senderOf(input, options.host);
  if (!hasHooks(sender)) return await passOver(sender, input, options, deadline);
  const host = HOOK_HOSTS[sender];
  const event = host.read(input);
  if (!event) return {};
  const answer = await decide(event, { input, hookOf: options.host }, { ...options, host: sender }, deadline);
  return host.write(answer, input as JsonObject);
}
