// What runs on the thread that thread.ts starts: it gives each event to the engine, and keeps the store open between them.
import { Deadline } from "../platform/clock.ts";
import { reportedRefusal } from "../platform/internal_errors.ts";
import type { JsonObject } from "../platform/json.ts";
import { SessionFile, sessionKey } from "../workflows/sessions/session_file.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { answerEvent, lazyWorkspace } from "./engine.ts";
import type { Order, Outcome } from "./thread.ts";

let opened: Promise<Workspace> | undefined;

async function closeWorkspace(): Promise<void> {
  const closing = opened;
  opened = undefined;
  await closing?.then(({ store }) => store.close()).catch(() => {});
}

async function carryOut({ job, location, profile, until }: Order): Promise<JsonObject> {
  const deadline = new Deadline(until - Date.now());
  const workspace = (): Promise<Workspace> => opened ??= lazyWorkspace(location);
  if (job.kind === "event") {
    return await answerEvent(job.input, { ...job, enforce: false, profile, workspace }, deadline);
  }
  if (job.kind === "close") await closeWorkspace();
  else {
    const session = await SessionFile.open((await workspace()).setup.root, sessionKey(job.host, job.session));
    session.change({ kind: "event_lost" });
    await session.save(deadline);
  }
  return {};
}

export async function outcomeOf(order: Order): Promise<Outcome> {
  try {
    return { answer: await carryOut(order) };
  } catch (error) {
    const { code, message, next_action } = reportedRefusal(error, "hook").body();
    // A process would open the record afresh, and so find one that was restored or begun again.
    if (code !== "STORE_BUSY" && code !== "INVALID_ARGUMENTS") await closeWorkspace();
    return { failure: `${code}: ${message}\nNext: ${next_action}` };
  }
}
